#include "code.hpp"

#include <numeric>
#include <set>
#include <span>

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

#include "addresses.hpp"
#include "costs.hpp"

namespace simulator {
namespace {

// For addresses, constants and the like, beyond the values that the code names.
constexpr double kSpareRegisters = 8;

// NVIDIA's compiler runs up to so many instructions under a mask, where it would otherwise branch.
constexpr double kMostPredicated = 7;

// Reverse post-order. The ways out of a loop are visited first, so that they come after all of its body.
std::vector<const llvm::BasicBlock*> in_order(const llvm::Function& kernel, const llvm::LoopInfo& loops) {
  std::vector<const llvm::BasicBlock*> order;
  std::set<const llvm::BasicBlock*> seen;
  const std::function<void(const llvm::BasicBlock*)> visit = [&](const llvm::BasicBlock* block) {
    if (!seen.insert(block).second) return;
    llvm::SmallVector<llvm::BasicBlock*> exits;
    if (loops.isLoopHeader(block)) loops.getLoopFor(block)->getExitBlocks(exits);
    for (const llvm::BasicBlock* exit : exits) visit(exit);
    for (const llvm::BasicBlock* next : llvm::successors(block)) visit(next);
    order.push_back(block);
  };
  visit(&kernel.getEntryBlock());
  std::ranges::reverse(order);
  return order;
}

bool is_restricted(const Access& access) {
  const auto* argument = llvm::dyn_cast<llvm::Argument>(llvm::getUnderlyingObject(access.pointer, 0));
  return access.image || access.pointer->getType()->getPointerAddressSpace() == oclgrind::AddrSpaceConstant ||
         (argument != nullptr && argument->hasNoAliasAttr());
}

// Whether a block is the short body of an `if`, which has one way in and one way out.
bool is_masked(const llvm::BasicBlock* block, const Code& code) {
  if (block->getSinglePredecessor() == nullptr || block->getSingleSuccessor() == nullptr) return false;
  const size_t start = code.starts.at(block);
  double instructions = 0;
  for (const Step& step : std::span(code.steps).subspan(start, block->size()))
    instructions += step.barrier ? kMostPredicated : 4 * step.cost[kIssue];
  return instructions <= kMostPredicated && code.starts.at(block->getSingleSuccessor()) > start;
}

// The most words that are alive at once. A value lives from its step to its last use, and through all of a
// loop that uses it and does not make it.
double count_registers(const Code& code, const llvm::LoopInfo& loops) {
  const std::vector<Step>& steps = code.steps;
  const auto end_of = [&](const llvm::BasicBlock* block) {
    return code.starts.at(block) + block->size() - 1;
  };
  std::vector<size_t> last(steps.size());
  std::vector<double> change(steps.size() + 1);
  for (size_t at = steps.size(); at-- > 0;) {
    const llvm::Instruction& user = *steps[at].instruction;
    // A cast or a constant offset needs no register of its own, and keeps its operand alive.
    const bool alias =
        steps[at].cost[kIssue] == 0 && (user.isCast() || llvm::isa<llvm::GetElementPtrInst>(user));
    for (const size_t input : steps[at].inputs) {
      size_t until = alias ? std::max(at, last[at]) : at;
      if (llvm::isa<llvm::PHINode>(user) && input >= at)
        until = end_of(steps[input].instruction->getParent());
      const llvm::Loop* outermost = nullptr;
      for (const llvm::Loop* loop = loops.getLoopFor(user.getParent());
           loop != nullptr && !loop->contains(steps[input].instruction); loop = loop->getParentLoop())
        outermost = loop;
      if (const bool phi = llvm::isa<llvm::PHINode>(user); outermost != nullptr && !phi) {
        for (const llvm::BasicBlock* block : outermost->blocks()) until = std::max(until, end_of(block));
      }
      last[input] = std::max(last[input], until);
    }
    if (alias) last[at] = 0;
  }
  for (size_t at = 0; at < steps.size(); ++at) {
    llvm::Type* type = steps[at].instruction->getType();
    if (last[at] <= at || type->isIntOrIntVectorTy(1)) continue;
    const bool short_address = type->isPointerTy() && type->getPointerAddressSpace() != 1;
    const size_t bytes = steps[at].instruction->getModule()->getDataLayout().getTypeStoreSize(type);
    const double words = short_address ? 1 : std::ceil(static_cast<double>(bytes) / 4);
    change[at] += words;
    change[last[at]] -= words;
  }
  std::partial_sum(change.begin(), change.end(), change.begin());
  return kSpareRegisters + std::ranges::max(change);
}

}  // namespace

Code::Code(const llvm::Function& kernel, const Gpu& gpu, bool relaxed) {
  const llvm::DominatorTree dominators(const_cast<llvm::Function&>(kernel));  // it changes nothing
  const llvm::LoopInfo loops(dominators);
  std::unordered_map<const llvm::Value*, size_t> places;
  for (const llvm::BasicBlock* block : in_order(kernel, loops)) {
    starts[block] = steps.size();
    for (const llvm::Instruction& instruction : *block) {
      places[&instruction] = steps.size();
      steps.push_back(price(instruction, gpu, relaxed));
    }
  }
  for (Step& step : steps) {
    for (const llvm::Value* operand : step.instruction->operands()) {
      if (places.contains(operand)) step.inputs.push_back(places[operand]);
    }
    const llvm::BasicBlock* block = step.instruction->getParent();
    const auto masked = [&](const llvm::BasicBlock* one) { return is_masked(one, *this); };
    step.predicated =
        step.instruction->isTerminator() && (masked(block) || llvm::any_of(llvm::successors(block), masked));
    step.follows_stores = step.access.kind != Access::none && !is_restricted(step.access);
  }
  share_addresses(steps);
  registers = count_registers(*this, loops);
}

}  // namespace simulator
