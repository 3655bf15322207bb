#include "clbench/parallel.hpp"

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace clbench {

void parallel_for(size_t count, size_t grain, const std::function<void(size_t, size_t)>& work) {
  static const size_t cores = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  const size_t parts = std::clamp<size_t>(count / grain, 1, cores);
  const auto edge = [&](size_t part) { return count / parts * part + std::min(part, count % parts); };
  std::vector<std::future<void>> others;  // each waits in its destructor, so an exception leaves none running
  for (size_t part = 1; part < parts; ++part) {
    others.push_back(std::async(std::launch::async, work, edge(part), edge(part + 1)));
  }
  work(0, edge(1));
  for (auto& other : others) other.get();
}

}  // namespace clbench
