#include "addresses.hpp"

#include <map>

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Module.h>

namespace simulator {
namespace {

// A sum of values, each with its factor. The constant term is left out.
using Sum = std::map<const llvm::Value*, uint64_t>;

void add_terms(Sum& sum, const llvm::Value* value, uint64_t factor, int depth) {
  using llvm::Instruction;
  constexpr int kDeepest = 24;
  if (llvm::isa<llvm::ConstantInt>(value)) return;
  const auto* made = llvm::dyn_cast<Instruction>(value);
  const auto follow = [&](unsigned operand, uint64_t by) {
    add_terms(sum, made->getOperand(operand), factor * by, depth + 1);
  };
  const unsigned opcode = made == nullptr || depth > kDeepest ? 0 : made->getOpcode();
  const auto* constant =
      Instruction::isBinaryOp(opcode) ? llvm::dyn_cast<llvm::ConstantInt>(made->getOperand(1)) : nullptr;
  if (opcode == Instruction::GetElementPtr) {
    follow(0, 1);
    for (auto index = llvm::gep_type_begin(made); index != llvm::gep_type_end(made); ++index) {
      const uint64_t size = made->getModule()->getDataLayout().getTypeAllocSize(index.getIndexedType());
      add_terms(sum, index.getOperand(), factor * size, depth + 1);
    }
  } else if (opcode == Instruction::Add || opcode == Instruction::Sub) {
    follow(0, 1);
    follow(1, opcode == Instruction::Add ? 1 : UINT64_MAX);
  } else if (constant != nullptr && (opcode == Instruction::Mul || opcode == Instruction::Shl)) {
    follow(0, opcode == Instruction::Mul ? constant->getSExtValue()
                                         : uint64_t{1} << (constant->getZExtValue() % 64));
  } else if ((constant != nullptr && opcode == Instruction::Or) || opcode == Instruction::SExt ||
             opcode == Instruction::ZExt || opcode == Instruction::Trunc || opcode == Instruction::BitCast) {
    follow(0, 1);  // LLVM writes a sum that cannot carry as an `or`
  } else {
    sum[value] += factor;
  }
}

}  // namespace

void share_addresses(std::vector<Step>& steps) {
  std::map<std::pair<const llvm::BasicBlock*, Sum>, size_t> computed;
  std::vector<size_t> uses(steps.size());
  for (Step& step : steps) {
    for (size_t& input : step.inputs) {
      if (steps[input].instruction == step.access.pointer) {
        Sum sum;
        add_terms(sum, step.access.pointer, 1, 0);
        input = computed.try_emplace({step.instruction->getParent(), sum}, input).first->second;
      }
      ++uses[input];
    }
  }
  for (size_t at = steps.size(); at-- > 0;) {
    Step& step = steps[at];
    if (uses[at] != 0 || step.instruction->use_empty() || step.access.kind != Access::none) continue;
    for (const size_t input : step.inputs) --uses[input];
    step = {.instruction = step.instruction};
  }
}

}  // namespace simulator
