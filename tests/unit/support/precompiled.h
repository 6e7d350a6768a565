// What most files of the core and of the suites include. Parsing it once is most of what keeps their build short.
#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <thread>

#include "algorithms/algorithms.h"
