// NVIDIA's driver compiles one program at a time in a process, and keeps the results on disk. Where that
// cache is empty, as in a fresh container, helper processes fill it side by side before anything is timed.
#pragma once

#include <vector>

namespace clbench {

class Session;
struct Selected;

/// A helper is this program again. Only the harness's own main says so, since another may do more than call
/// it.
void allow_helpers(char** argv);

/// Starts helpers where they would save time, and waits for them. Whatever they fail to build is built later.
void build_ahead(Session* session, const std::vector<Selected>& selected);

/// Whether this process is itself a helper. It then only calls the next function.
bool is_helper();
void build_share(Session& session, const std::vector<Selected>& selected);

}  // namespace clbench
