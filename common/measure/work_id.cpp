#include "measure/work_id.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace clbench {

Enqueued Enqueued::by(const Run& run) {
  detail::Terms all;
  Enqueued found{"", run.commands().size()};
  for (const Run::Command& command : run.commands()) {
    found.is_known &= command.vouched;
    if (command.cleared != 0) found.cleared.push_back(command.cleared);
    if (command.cleared == 0 && !command.code) found.other = command.name;
    if (!command.vouched) all.add(command.name);
    all.add(command.terms.bytes);
    for (const Storage* used : command.terms.arrays)
      all.add(size_t{dynamic_cast<const GuardedStorage&>(*used).serial});
    all.add(std::ranges::find(run.queues(), command.queue) - run.queues().begin());
    all.add(command.queue->in_order);
    all.add(command.waits.size());
    for (const Step step : command.waits) all.add(step);
  }
  found.hash = hash_text(all.bytes);
  return found;
}

std::string work_id(const std::string& commands_hash, const Arrays& arrays) {
  if (commands_hash.empty()) return "";
  detail::Terms all;
  all.add(commands_hash);
  for (const auto& array : arrays) {
    const Storage::Spec& spec = array->spec;
    all.add(std::array{static_cast<size_t>(spec.role), static_cast<size_t>(spec.place), spec.count,
                       spec.element_size});
    if (const auto& image = spec.image) {
      all.add(std::array<size_t, 6>{image->width, image->height, image->depth, image->channels, image->order,
                                    image->layered ? 1U : 0U});
    }
    all.add(array->initial_digest());
  }
  return hash_text(all.bytes);
}

}  // namespace clbench
