// Writing a message to channels, a fragment at a time.
#pragma once

#include "engine/execution.h"

namespace simx {

// It reads `links` before it returns. With several, each must be free and able to read cells.
Task pour(Execution& execution, std::span<const Link> links, Data data, size_t longest_fragment);

} // namespace simx
