#include "group.hpp"

namespace simulator {
namespace {

// In instructions of one work-item, of which Oclgrind runs a few million in a second.
constexpr size_t kMostInFull = 1'000'000;
constexpr size_t kMostAlone = 20'000'000;

// What a warp waits after a branch and after a barrier, and what a barrier takes of the path to local memory.
constexpr double kBranchLatency = 12;
constexpr double kBarrierLatency = 30;
constexpr double kBarrierCycles = 1.7;
constexpr size_t kDone = SIZE_MAX;

Moment later(Moment one, Moment other) {
  return {std::max(one.near, other.near), std::max(one.far, other.far)};
}
Moment operator+(Moment moment, double cycles) { return {moment.near + cycles, moment.far + cycles}; }

struct Lane {
  oclgrind::WorkItem* item;
  size_t next = 0;  ///< its step
  bool waiting = false;
};

struct Warp {
  std::vector<Lane> lanes;
  std::vector<Moment> ready;  ///< when each step's latest result is
  Moment now = {};
  std::array<Moment, 5> stored = {};  ///< when the latest store to each address space started
  Moment earliest = {};               ///< for an instruction of the present stretch
};

// An image is taken to lie in tiles of 8 by 8 pixels.
size_t pixel_address(const oclgrind::WorkItem& item, const Access& access, size_t& bytes) {
  const auto* image = *reinterpret_cast<const oclgrind::Image* const*>(item.getOperand(access.pointer).data);
  const oclgrind::TypedValue place = item.getOperand(access.index);
  const std::array sides = {image->desc.image_width, image->desc.image_height, image->desc.image_depth};
  std::array<size_t, 3> at{};
  for (unsigned side = 0; side < std::min(place.num, 3U); ++side) {
    const bool real = access.index->getType()->isFPOrFPVectorTy();
    double value = real ? place.getFloat(side) : static_cast<double>(place.getSInt(side));
    const auto extent = static_cast<double>(std::max<size_t>(sides[side], 1));
    if (real && value < 1) value *= extent;  // normalised
    at[side] = static_cast<size_t>(std::fmin(std::fmax(value, 0), extent - 1));
  }
  bytes = image->desc.image_row_pitch / sides[0];
  const size_t tile = (at[2] * sides[1] + at[1]) / 8 * ((sides[0] + 7) / 8) + at[0] / 8;
  return image->address + bytes * (64 * tile + at[1] % 8 * 8 + at[0] % 8);
}

class Stepper {
 public:
  Stepper(const oclgrind::KernelInvocation& launch, oclgrind::Size3 id, const Code& code, const Gpu& gpu,
          Unit& unit)
      : code_(code), gpu_(gpu), unit_(unit), group_(&launch, id), replies_(code.steps.size()) {
    const oclgrind::Size3 size = launch.getLocalSize();
    for (size_t index = 0; index < size.x * size.y * size.z; ++index) {
      if (index % kLanes == 0) warps_.push_back({{}, std::vector<Moment>(code.steps.size())});
      warps_.back().lanes.push_back({group_.getWorkItem(oclgrind::Size3(index, size))});
    }
    cost_.counts.resize(code.steps.size());
  }

  GroupCost run() {
    bool busy = true;
    // The cut comes at a barrier if there is one soon, since all warps are then level.
    for (bool level = false; busy && cost_.work < kMostInFull * (level ? 1 : 2);) {
      busy = false;
      for (Warp& warp : warps_) busy |= advance(warp);
      level = !busy;
      busy = busy || pass_barrier();
    }
    cost_.footprint = std::exchange(unit_.footprint, {});
    if (busy) finish_alone();
    for (const Warp& warp : warps_) cost_.length = later(cost_.length, warp.now);
    return std::move(cost_);
  }

 private:
  bool pass_barrier() {
    Moment last;
    for (const Warp& warp : warps_) last = later(last, warp.now);
    bool any = false;
    for (Warp& warp : warps_) {
      for (Lane& lane : warp.lanes) any |= std::exchange(lane.waiting, false);
      if (any) warp.earliest = warp.now = last + kBarrierLatency;
    }
    return any;
  }

  // Runs the lanes that are furthest behind, up to the next branch or barrier. Within that stretch the
  // compiler starts each instruction as soon as its operands allow.
  bool advance(Warp& warp) {
    size_t at = kDone;
    for (const Lane& lane : warp.lanes) at = std::min(at, lane.waiting ? kDone : lane.next);
    if (at == kDone) return false;
    active_.clear();
    for (Lane& lane : warp.lanes) {
      if (lane.next == at && !lane.waiting) active_.push_back(&lane);
    }
    Moment issued = warp.now;
    double issuing = 0;
    for (;; ++at) {
      const Step& step = code_.steps[at];
      Moment start =
          step.follows_stores ? later(warp.earliest, warp.stored.at(step.access.space)) : warp.earliest;
      for (const size_t input : step.inputs) start = later(start, warp.ready[input]);
      const Unit::Reply reply = execute(at, warp);
      const double cycles = step.latency + reply.latency;
      warp.ready[at] = {start.near + cycles + reply.missed * (gpu_.l2_latency - gpu_.l1_latency),
                        start.far + cycles + reply.missed * (gpu_.memory_latency - gpu_.l1_latency)};
      if (step.access.kind > Access::load && step.follows_stores) warp.stored.at(step.access.space) = start;
      if (step.cost[kIssue] > 0) issued = later(issued, start);
      issuing += 4 * std::max({step.cost[kIssue], step.cost[kDouble],
                               step.cost[kSpecial]});  // a quarter of the unit
      if (step.barrier || step.instruction->isTerminator()) break;
    }
    warp.now = issued + issuing;
    if (!code_.steps[at].predicated) warp.earliest = warp.now = warp.now + kBranchLatency;
    for (Lane* lane : active_) {
      lane->waiting = code_.steps[at].barrier;
      const bool done = lane->item->getState() == oclgrind::WorkItem::FINISHED;
      lane->next = done ? kDone : lane->waiting ? at + 1 : code_.starts.at(lane->item->getCurrentBlock());
    }
    return true;
  }

  Unit::Reply execute(size_t at, const Warp& warp) {
    const Step& step = code_.steps[at];
    Counts& counts = cost_.counts[at];
    Unit::Reply reply;
    if (!pace_.empty() && pace_[at][kWarps] > 0) {
      add(counts, pace_[at], 1);
      reply = replies_[at];
    } else {
      Counts own = step.cost;
      own[kWarps] = 1;
      own[kActive] = static_cast<double>(pace_.empty() ? active_.size() : kLanes);
      if (step.barrier) own[kPipe] += kBarrierCycles;
      if (step.access.kind != Access::none) reply = access(step, warp, own);
      add(counts, own, pace_.empty() ? 1 : static_cast<double>(warps_before_));
      // A running mean, for when the group is cut short.
      replies_[at].latency += (reply.latency - replies_[at].latency) / counts[kWarps];
      replies_[at].missed += (reply.missed - replies_[at].missed) / counts[kWarps];
      if (pace_.empty()) visits_[{&warp, at}] += 1;
    }
    for (Lane* lane : active_) lane->item->step();
    cost_.work += active_.size();
    return reply;
  }

  Unit::Reply access(const Step& step, const Warp& warp, Counts& counts) {
    const Access& access = step.access;
    size_t bytes = access.bytes;
    addresses_.clear();
    for (const Lane* lane : active_) {
      size_t address = 0;
      if (access.image) {
        address = pixel_address(*lane->item, access, bytes);
      } else {
        address = lane->item->getOperand(access.pointer).getPointer();
        if (access.index != nullptr)
          address += lane->item->getOperand(access.index).getUInt() * bytes * access.parts;
      }
      addresses_.push_back({static_cast<size_t>(lane - warp.lanes.data()), address});
    }
    // A work-item that runs alone is taken to have neighbours that use the next addresses.
    const bool spreads =
        access.space == oclgrind::AddrSpaceGlobal || access.space == oclgrind::AddrSpaceLocal;
    for (size_t lane = 1; !pace_.empty() && lane < kLanes; ++lane)
      addresses_.push_back({lane, addresses_.front().address + (spreads ? lane * bytes * access.parts : 0)});
    Unit::Reply slowest;
    for (size_t part = 0; part < access.parts; ++part) {
      const Unit::Reply reply = unit_.request(step, addresses_, bytes, counts);
      slowest = {std::max(slowest.latency, reply.latency), std::max(slowest.missed, reply.missed)};
      for (LaneAddress& lane : addresses_) lane.address += bytes;
    }
    if (access.kind != Access::store) counts[kWait] += slowest.latency + slowest.missed * gpu_.l2_latency;
    return slowest;
  }

  void finish_alone() {
    const auto is_live = [](const Lane& lane) { return lane.next != kDone; };
    std::vector<Warp*> live;
    for (Warp& warp : warps_) {
      if (std::ranges::any_of(warp.lanes, is_live)) live.push_back(&warp);
    }
    if (live.empty()) return;
    Warp& warp = *live[live.size() / 2];
    std::erase_if(warp.lanes, std::not_fn(is_live));
    warp.lanes = {*std::ranges::min_element(warp.lanes, {}, &Lane::next)};  // one that is still in its loop
    warp.lanes.front().waiting = false;
    warps_before_ = live.size();
    pace_.resize(code_.steps.size());
    for (size_t at = 0; at < pace_.size(); ++at) {
      if (const auto seen = visits_.find({&warp, at}); seen != visits_.end())
        add(pace_[at], cost_.counts[at], 1 / seen->second);
    }
    const double before = sectors();
    for (Lane& lane = warp.lanes.front(); advance(warp);) {
      if (std::exchange(lane.waiting, false)) warp.earliest = warp.now = warp.now + kBarrierLatency;
      if (cost_.work > kMostAlone)
        throw std::runtime_error("a work-item runs for too long, or waits for another work-group");
    }
    if (before > 0) cost_.growth = sectors() / before;
    unit_.footprint = {};
  }

  [[nodiscard]] double sectors() const {
    double sum = 0;
    for (const Counts& counts : cost_.counts) sum += counts[kSectors];
    return sum;
  }

  const Code& code_;
  const Gpu& gpu_;
  Unit& unit_;
  oclgrind::WorkGroup group_;
  std::vector<Warp> warps_;
  GroupCost cost_;
  std::vector<Lane*> active_;
  std::vector<LaneAddress> addresses_;
  std::vector<Unit::Reply> replies_;
  std::map<std::pair<const Warp*, size_t>, double> visits_;
  std::vector<Counts>
      pace_;  // once cut short: what the group did for each time that the remaining warp ran a step
  size_t warps_before_ = 0;
};

}  // namespace

GroupCost run_group(const oclgrind::KernelInvocation& launch, oclgrind::Size3 id, const Code& code,
                    const Gpu& gpu, Unit& unit) {
  return Stepper(launch, id, code, gpu, unit).run();
}

}  // namespace simulator
