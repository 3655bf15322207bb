#include "compile.hpp"

#include <array>
#include <sstream>

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

namespace simulator {
namespace {

// The passes after the standard ones are those of LLVM's back end for NVIDIA.
constexpr const char* kPasses =
    "default<O3>,function(sroa,separate-const-offset-from-gep,slsr,gvn,nary-reassociate,early-cse,"
    "load-store-vectorizer,dce)";
// NVIDIA's compiler unrolls longer loops in full than LLVM does, and others by up to eight.
constexpr std::array kTuning = {"simulator", "-unroll-threshold=1000", "-unroll-partial-threshold=200",
                                "-unroll-max-count=8", "-scev-cheap-expansion-budget=40"};

// A GPU's compiler knows the bounds of a work-item's place in its group, and drops the tests that they
// settle.
void bound_local_ids(llvm::Module& module, const llvm::Function& kernel) {
  constexpr uint64_t kLongestSide = 1024;
  const llvm::MDNode* required = kernel.getMetadata("reqd_work_group_size");
  for (llvm::Function& function : module) {
    if (builtin_name(function) != "get_local_id") continue;
    for (llvm::User* user : function.users()) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      const auto* side = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0));
      uint64_t end = kLongestSide;
      if (required != nullptr && side != nullptr && side->getZExtValue() < 3)
        end = llvm::mdconst::extract<llvm::ConstantInt>(required->getOperand(side->getZExtValue()))
                  ->getZExtValue();
      call->setMetadata(llvm::LLVMContext::MD_range,
                        llvm::MDBuilder(module.getContext()).createRange({64, 0}, {64, end}));
    }
  }
}

void optimise(llvm::Module& module, const std::string& kernel) {
  for (llvm::Function& function : module) {
    // Clang takes every built-in function for a meeting of work-items, which keeps a loop from being
    // unrolled.
    if (function.isDeclaration() && function.doesNotAccessMemory()) {
      function.setNotConvergent();
      for (llvm::User* user : function.users()) llvm::cast<llvm::CallInst>(user)->setNotConvergent();
    }
    if (function.isDeclaration() || function.getName() == kernel) continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.removeFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
  for (llvm::GlobalVariable& array : module.globals()) {
    if (array.getAddressSpace() != oclgrind::AddrSpaceLocal) continue;
    array.setAlignment(llvm::Align(16));
    // This keeps each of the kernel's own arrays whole, under the name by which Oclgrind finds it.
    if (!array.getName().startswith(kernel + ".")) continue;
    array.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  LLVMParseCommandLineOptions(kTuning.size(), kTuning.data(), "");
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMTargetMachineRef machine =
      LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), "nvptx64-nvidia-nvcl", "sm_80", "",
                              LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMPassBuilderOptionsSetLoopVectorization(options, 0);
  LLVMPassBuilderOptionsSetLoopInterleaving(options, 0);
  if (LLVMErrorRef error = LLVMRunPasses(llvm::wrap(&module), kPasses, machine, options))
    throw std::runtime_error(LLVMGetErrorMessage(error));
}

// The same in plain instructions, for the intrinsics that the optimiser makes and Oclgrind lacks.
llvm::Value* spelt_out(llvm::IntrinsicInst& call) {
  llvm::IRBuilder<> make(&call);
  const auto operand = [&](unsigned place) { return call.getArgOperand(place); };
  const auto number = [&](uint64_t value) { return llvm::ConstantInt::get(call.getType(), value); };
  switch (const auto id = call.getIntrinsicID()) {
    case llvm::Intrinsic::abs:
      return make.CreateSelect(make.CreateICmpSLT(operand(0), number(0)), make.CreateNeg(operand(0)),
                               operand(0));
    case llvm::Intrinsic::usub_sat:
      return make.CreateSelect(make.CreateICmpUGT(operand(0), operand(1)),
                               make.CreateSub(operand(0), operand(1)), number(0));
    case llvm::Intrinsic::fshl:
    case llvm::Intrinsic::fshr: {
      const unsigned bits = call.getType()->getScalarSizeInBits();
      const bool left = id == llvm::Intrinsic::fshl;
      llvm::Value* by = make.CreateAnd(operand(2), bits - 1);
      llvm::Value* rest = make.CreateSub(number(bits), by);
      llvm::Value* joined = make.CreateOr(make.CreateShl(operand(0), left ? by : rest),
                                          make.CreateLShr(operand(1), left ? rest : by));
      return make.CreateSelect(make.CreateICmpEQ(by, number(0)), operand(left ? 0 : 1), joined);
    }
    default:
      return nullptr;
  }
}

void suit_oclgrind(llvm::Function& function) {
  // Oclgrind stores a block's phis only when it runs the next instruction, and the simulator reads an address
  // first.
  llvm::Constant* nothing = llvm::ConstantInt::get(llvm::Type::getInt32Ty(function.getContext()), 0);
  for (llvm::BasicBlock& block : function) {
    if (!block.phis().empty() && block.getFirstNonPHI()->mayReadOrWriteMemory())
      llvm::CastInst::Create(llvm::Instruction::BitCast, nothing, nothing->getType(), "",
                             block.getFirstNonPHI());
  }
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
      llvm::Value* plain = spelt_out(*intrinsic);
      if (plain != nullptr) intrinsic->replaceAllUsesWith(plain);
      if (plain != nullptr || (intrinsic->isAssumeLikeIntrinsic() && intrinsic->use_empty()))
        intrinsic->eraseFromParent();
    } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      const llvm::Function* callee = call->getCalledFunction();
      if (callee == nullptr) throw std::runtime_error("it has inline assembly");
      if (!callee->isDeclaration()) throw std::runtime_error("it is recursive");
      if (const std::string name = builtin_name(*callee); name != "barrier" && name != "work_group_barrier")
        continue;
      call->setCalledFunction(function.getParent()->getOrInsertFunction(
          callee->arg_size() == 1 ? "_Z9mem_fencej" : "_Z9mem_fencejj", callee->getFunctionType()));
      call->setMetadata(kBarrierMark, llvm::MDNode::get(function.getContext(), {}));
    }
  }
}

std::string first_error(const std::string& log) {
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error: ") != std::string::npos) return line;
  }
  return log;
}

}  // namespace

std::string builtin_name(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  size_t length = name.size();
  if (name.consume_front("_Z")) name.consumeInteger(10, length);
  return name.take_front(length).str();
}

std::unique_ptr<oclgrind::Program> compile(const oclgrind::Context& context, const std::string& source,
                                           const std::string& options, const std::string& kernel) {
  oclgrind::Program plain(&context, source);
  if (!plain.build(oclgrind::Program::BUILD, (options + " -w -O2 -disable-llvm-passes").c_str()))
    throw std::runtime_error("Oclgrind cannot compile it: " + first_error(plain.getBuildLog()));
  std::string bitcode(plain.getBinarySize(), '\0');
  plain.getBinary(reinterpret_cast<unsigned char*>(bitcode.data()));

  LLVMModuleRef module = nullptr;
  LLVMParseBitcodeInContext2(LLVMContextCreate(),
                             LLVMCreateMemoryBufferWithMemoryRange(bitcode.data(), bitcode.size(), "", 0),
                             &module);
  llvm::Function* function = llvm::unwrap(module)->getFunction(kernel);
  if (function == nullptr) throw std::runtime_error("Oclgrind finds no such kernel in the source");
  if (options.find("-cl-opt-disable") != std::string::npos) throw std::runtime_error("it is not optimised");
  bound_local_ids(*llvm::unwrap(module), *function);
  optimise(*llvm::unwrap(module), kernel);
  suit_oclgrind(*function);

  LLVMMemoryBufferRef made = LLVMWriteBitcodeToMemoryBuffer(module);
  std::unique_ptr<oclgrind::Program> program(oclgrind::Program::createFromBitcode(
      &context, reinterpret_cast<const unsigned char*>(LLVMGetBufferStart(made)), LLVMGetBufferSize(made)));
  if (!program) throw std::runtime_error("Oclgrind cannot load its optimised code");
  return program;
}

}  // namespace simulator
