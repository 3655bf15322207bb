#include "clbench/files.hpp"
#include "cli/modes.hpp"
#include "output/formats.hpp"
#include "support/text.hpp"

namespace clbench {

void list_devices(const std::vector<Device>& devices, const std::string& format) {
  const auto answer = [](bool has) { return has ? "yes" : "no"; };
  std::string text;
  for (const Device& device : devices) {
    const std::string chip = device.board == device.name ? "" : ", " + device.name;
    const char* kind = device.is_gpu() && device.unified_memory ? "integrated " : "";
    text += fmt::format("{:<5}{} ({}{}{})\n     {}, driver {}\n", device.index, device.board, kind,
                        device.type, chip, device.platform, device.driver);
    text +=
        fmt::format("     {} compute units, {} MHz, images {}, timer resolution {} ns\n",
                    device.compute_units, device.clock_mhz, answer(device.images), device.timer_resolution);
    text += fmt::format("     memory {}, cache {}, local memory {}, fp64 {}, fp16 {}\n",
                        format_bytes(device.memory), format_bytes(device.cache),
                        format_bytes(device.local_memory), answer(device.fp64), answer(device.fp16));
  }
  write_stdout(format == "json" ? to_text(to_json(devices), 2) + "\n" : text);
}

}  // namespace clbench
