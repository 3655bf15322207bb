#include "costs.hpp"

#include <map>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compile.hpp"

namespace simulator {
namespace {

using llvm::Instruction;

// Machine instructions, by the pipe that takes them. Integer multiplication shares that of fp32.
struct Mix {
  double real = 0;
  double integer = 0;
  double special = 0;
};

// A unit issues four warps' instructions in a cycle. It has 64 lanes for integers and 16 for special
// functions.
constexpr double kIssueCycles = 0.25;
constexpr double kIntegerCycles = 0.5;
constexpr double kSpecialCycles = 2;
// Between dependent instructions, beyond the cycle that issues the first.
constexpr double kPlainLatency = 3;
constexpr double kSpecialLatency = 18;
// A function of doubles is a longer polynomial than one of floats, and has no instruction to start from.
constexpr double kDoubleTerms = 2.5;

constexpr Mix kDivision = {6, 2, 1};

Mix function_mix(std::string name, bool relaxed) {
  // Most were timed alone in a loop, and the others follow their nearest kin.
  static const std::map<std::string, Mix> kFunctions = {{"sqrt", {5, 1, 1}},       {"rsqrt", {3, 1, 1}},
                                                        {"exp", {7, 2, 1}},        {"exp2", {2, 1, 1}},
                                                        {"exp10", {7, 2, 1}},      {"log", {20, 7, 0}},
                                                        {"log2", {20, 7, 0}},      {"log10", {21, 7, 0}},
                                                        {"pow", {45, 20, 2}},      {"powr", {45, 20, 2}},
                                                        {"pown", {45, 20, 2}},     {"sin", {19, 10, 2}},
                                                        {"cos", {19, 10, 2}},      {"sincos", {27, 14, 2}},
                                                        {"tan", {23, 10, 3}},      {"tanh", {12, 5, 2}},
                                                        {"atan2", {30, 16, 2}},    {"erf", {17, 9, 1}},
                                                        {"fmod", {20, 15, 2}},     {"hypot", {13, 7, 1}},
                                                        {"floor", {0, 0, 1}},      {"ceil", {0, 0, 1}},
                                                        {"trunc", {0, 0, 1}},      {"rint", {0, 0, 1}},
                                                        {"round", {1, 1, 1}},      {"popcount", {0, 0, 1}},
                                                        {"clz", {0, 1, 1}},        {"length", {2, 0, 0.3}},
                                                        {"distance", {3, 0, 0.3}}, {"normalize", {3, 0, 0.3}},
                                                        {"clamp", {0, 2, 0}},      {"mix", {2, 0, 0}},
                                                        {"cross", {2, 0, 0}},      {"fabs", {}},
                                                        {"mem_fence", {0, 1, 0}}};
  const bool native = name.starts_with("native_") || name.starts_with("half_");
  if (native) return {1, 0, name.ends_with("powr") ? 2.0 : 1.0};
  for (const char* fast : {"exp", "log", "sin", "cos", "sqrt", "rsqrt", "pow"}) {
    if (relaxed && name.starts_with(fast)) return {1, 0, name.starts_with("pow") ? 2.0 : 1.0};
  }
  if (name.starts_with("fast_")) name.erase(0, 5);
  if (const auto found = kFunctions.find(name); found != kFunctions.end()) return found->second;
  for (const char* product : {"llvm.fmuladd", "fma", "mad", "mul", "dot"}) {
    if (name.starts_with(product) && name != "fmax") return {1, 0, 0};
  }
  for (const char* curve : {"sin", "cos", "tan", "exp", "log", "erf", "gamma", "cbrt", "root", "rem"}) {
    if (name.find(curve) != std::string::npos) return {20, 8, 1};
  }
  return {0, 1, 0};
}

Mix division_mix(const Instruction& instruction, bool wide) {
  const llvm::Value* divisor = instruction.getOperand(1);
  const bool has_sign =
      instruction.getOpcode() == Instruction::SDiv || instruction.getOpcode() == Instruction::SRem;
  const double signs = has_sign ? 2 : 0;
  if (llvm::isa<llvm::Constant>(divisor))
    return {wide ? 6.0 : 2.0, (wide ? 5 : 1.5) + signs};  // a product and shifts
  if (wide) return {10, 16, 3};
  // A divisor that comes from outside the block, or that has divided before, has its reciprocal ready.
  const auto* made = llvm::dyn_cast<Instruction>(divisor);
  const bool known = made == nullptr || made->getParent() != instruction.getParent() ||
                     llvm::any_of(divisor->users(), [&](const llvm::User* user) {
                       const auto* other = llvm::cast<Instruction>(user);
                       return other->isIntDivRem() && other->getParent() == made->getParent() &&
                              other->comesBefore(&instruction);
                     });
  return known ? Mix{5, 4 + 2 * signs} : Mix{9, 9 + 3 * signs, 3};
}

bool fuses(const Instruction& instruction) {
  if (!instruction.hasOneUse()) return false;
  const auto next = llvm::cast<Instruction>(instruction.user_back())->getOpcode();
  if (instruction.getOpcode() == Instruction::FMul)
    return next == Instruction::FAdd || next == Instruction::FSub;
  return next == Instruction::Add || next == Instruction::GetElementPtr;
}

// For one element of its result.
Mix mix_of(const Instruction& instruction, bool relaxed) {
  const bool wide = instruction.getType()->getScalarSizeInBits() == 64;
  const double words = wide ? 2 : 1;
  switch (instruction.getOpcode()) {
    case Instruction::FMul:
      return {fuses(instruction) ? 0.0 : 1.0};
    case Instruction::FAdd:
    case Instruction::FSub:
      return {1};
    case Instruction::FDiv:
      return relaxed && !wide ? Mix{1, 0, 1} : kDivision;
    case Instruction::Mul:
    case Instruction::Shl:
      return {words - (fuses(instruction) ? 1 : 0)};
    case Instruction::Add:  // either pipe can
    case Instruction::Sub:
      return fuses(instruction) && wide ? Mix{0.5, 0.5}
                                        : Mix{words / 2, words / 2};  // a sum may have three terms
    case Instruction::SDiv:
    case Instruction::UDiv:
    case Instruction::SRem:
    case Instruction::URem:
      return division_mix(instruction, wide);
    case Instruction::FPExt:
    case Instruction::FPTrunc:
    case Instruction::FPToSI:
    case Instruction::FPToUI:
      return {0, 0, 1};
    case Instruction::SIToFP:
    case Instruction::UIToFP:
      return wide ? Mix{0, 0, 1} : Mix{0, 1, 0};
    case Instruction::GetElementPtr:  // a constant offset is a part of the access
      return {llvm::cast<llvm::GetElementPtrInst>(instruction).hasAllConstantIndices() ? 0.0 : 1.0};
    case Instruction::Br:
      return {llvm::cast<llvm::BranchInst>(instruction).isConditional() ? 1.0 : 0.0};
    case Instruction::Call: {
      const std::string name = builtin_name(*llvm::cast<llvm::CallInst>(instruction).getCalledFunction());
      if (name.starts_with("get_"))
        return {name == "get_global_id" ? 3.0 : name.ends_with("_id") ? 1.0 : 0.0};
      const bool from_real = instruction.getOperand(0)->getType()->isFPOrFPVectorTy();
      if (name.starts_with("convert_") && from_real) return {0, 0, 1};
      return function_mix(name, relaxed);
    }
    case Instruction::ICmp:
    case Instruction::FCmp:
    case Instruction::Switch:
      return {0, 1};
    case Instruction::Select:
      return {0, words};
    default:  // shifts and logic; what is left only names or moves a value
      return {0, instruction.isBinaryOp() ? words : 0};
  }
}

size_t elements_of(const llvm::Type* type) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector == nullptr ? 1 : vector->getNumElements();
}

Access access_of(const Instruction& instruction) {
  const llvm::DataLayout& layout = instruction.getModule()->getDataLayout();
  // No request moves more than 16 bytes for a lane, or more than is known to be aligned.
  const auto through = [&](Access::Kind kind, const llvm::Value* pointer, size_t bytes, size_t aligned) {
    const size_t each = std::min({bytes, aligned, size_t{16}});
    unsigned space = pointer->getType()->getPointerAddressSpace();
    // NVIDIA's driver keeps a `constant` argument in global memory.
    if (space == oclgrind::AddrSpaceConstant &&
        !llvm::isa<llvm::GlobalVariable>(llvm::getUnderlyingObject(pointer, 0)))
      space = oclgrind::AddrSpaceGlobal;
    return Access{.kind = kind,
                  .space = space,
                  .pointer = pointer,
                  .bytes = each,
                  .parts = bytes / std::max<size_t>(each, 1)};
  };
  const auto size = [&](llvm::Type* type) -> size_t { return layout.getTypeStoreSize(type); };
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    Access access =
        through(Access::load, load->getPointerOperand(), size(load->getType()), load->getAlign().value());
    access.uncached = load->isVolatile();
    return access;
  }
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    return through(Access::store, store->getPointerOperand(), size(store->getValueOperand()->getType()),
                   store->getAlign().value());
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return {};
  const std::string name = builtin_name(*call->getCalledFunction());
  if (name.starts_with("async_work_group")) throw std::runtime_error("it calls " + name);
  if (name.starts_with("atom") && call->getArgOperand(0)->getType()->isPointerTy()) {
    const size_t bytes = call->getType()->isVoidTy() ? 4 : size(call->getType());
    Access access = through(Access::atomic, call->getArgOperand(0), bytes, bytes);
    const auto* amount = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(call->arg_size() - 1));
    access.counts =
        name.ends_with("_inc") || (name.ends_with("_add") && amount != nullptr && amount->isOne());
    return access;
  }
  if (name.starts_with("read_image") || name.starts_with("write_image")) {
    const bool reads = name.starts_with("read");
    return {.kind = reads ? Access::load : Access::store,
            .space = oclgrind::AddrSpaceGlobal,
            .pointer = call->getArgOperand(0),
            .index = call->getArgOperand(reads ? call->arg_size() - 1 : 1),
            .image = true};
  }
  const bool stores = name.starts_with("vstore");
  if (!stores && !name.starts_with("vload")) return {};
  llvm::Type* data = stores ? call->getArgOperand(0)->getType() : call->getType();
  const size_t each = name.find("half") == std::string::npos ? size(data->getScalarType()) : 2;
  Access access = through(stores ? Access::store : Access::load, call->getArgOperand(stores ? 2 : 1),
                          each * elements_of(data), each);
  access.index = call->getArgOperand(stores ? 1 : 0);
  return access;
}

}  // namespace

Step price(const Instruction& instruction, const Gpu& gpu, bool relaxed) {
  Step step{.instruction = &instruction,
            .access = access_of(instruction),
            .barrier = instruction.getMetadata(kBarrierMark) != nullptr};
  if (step.access.kind != Access::none) {
    step.cost[kIssue] = kIssueCycles * static_cast<double>(step.access.parts);
    return step;
  }
  Mix mix = mix_of(instruction, relaxed);
  const llvm::Type* type = instruction.getType();
  const bool by_operand = llvm::isa<llvm::CallInst>(instruction) && !type->isVectorTy();  // dot, length
  const auto elements =
      static_cast<double>(elements_of(by_operand ? instruction.getOperand(0)->getType() : type));
  if (type->getScalarType()->isDoubleTy()) {
    if (gpu.fp64_share == 0)
      throw std::runtime_error("it uses doubles, and the GPU's record has no Peak/fp64");
    if (mix.real > 2 || (mix.real > 1 && mix.special > 0)) mix.real *= kDoubleTerms;
    step.cost[kDouble] = elements * mix.real * kIssueCycles / gpu.fp64_share;
  }
  step.cost[kIssue] = elements * (mix.real + mix.integer + mix.special) * kIssueCycles;
  step.cost[kInteger] = elements * mix.integer * kIntegerCycles;
  step.cost[kSpecial] = elements * mix.special * kSpecialCycles;
  // About half of a long sequence waits for the instruction before it.
  const double plain = mix.real + mix.integer;
  step.latency = kPlainLatency * std::min(plain, (plain + 1) / 2) * (step.cost[kDouble] > 0 ? 2 : 1) +
                 kSpecialLatency * mix.special;
  return step;
}

}  // namespace simulator
