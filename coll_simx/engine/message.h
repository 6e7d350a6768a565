// Transfers through the host's messages.
#pragma once

#include "engine/sequence.h"

namespace simx {

// Both have posted their message when they return. After an error they never finish, and the sequence has failed.
Task send_message(Sequence& sequence, int peer, int tag, Data data, bool synchronous);
Task receive_message(Sequence& sequence, int peer, int tag, Data data);

} // namespace simx
