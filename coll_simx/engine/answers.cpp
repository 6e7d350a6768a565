#include "engine/answers.h"

#include "engine/message.h"
#include "engine/process.h"

namespace simx {
namespace {

// Precedes each answer in a bundle.
struct Label {
    uint32_t sequence, number, size;
};

constexpr size_t longest_bundle = 60 * KiB; // TCP sends that much without asking the receiver

} // namespace

struct Answers::Bundle : Listed<> {
    Context* context;
    int peer;
    int holders = 0, outcome = SIMX_PENDING;
    simx_message* message = nullptr;
    size_t size = 0;
    std::byte bytes[longest_bundle];
};

// A call's part in a bundle. The last one frees it.
class Answers::Share {
  public:
    Share(Execution& execution, int peer, const Data& data) : answers_(execution.process().answers) {
        const Label label{execution.sequence().name, execution.number(), uint32_t(data.size())};
        const auto held = answers_.lock_.hold();
        for (Bundle& open : answers_.open_)
            if (open.context == &execution.context() && open.peer == peer &&
                open.size + sizeof label + data.size() <= longest_bundle)
                bundle_ = &open;
        if (!bundle_) {
            bundle_ = new (answers_.memory_.take(sizeof(Bundle))) Bundle;
            bundle_->context = &execution.context();
            bundle_->peer = peer;
            answers_.open_.push(*bundle_);
        }
        ++bundle_->holders;
        std::memcpy(bundle_->bytes + bundle_->size, &label, sizeof label);
        copy(Data(bundle_->bytes + bundle_->size + sizeof label, data.size()), data);
        bundle_->size += sizeof label + data.size();
    }
    Share(const Share&) = delete;
    ~Share() {
        const auto held = answers_.lock_.hold();
        answers_.release(*bundle_);
    }

    int outcome() {
        const auto held = answers_.lock_.hold();
        if (size_t unused = 0; bundle_->outcome == SIMX_PENDING && bundle_->message)
            bundle_->outcome = simx_host_test(bundle_->message, &unused);
        return bundle_->outcome;
    }

  private:
    Answers& answers_;
    Bundle* bundle_ = nullptr;
};

void Answers::release(Bundle& bundle) {
    if (--bundle.holders > 0) return;
    if (bundle.is_listed()) bundle.unlist();
    if (bundle.outcome != SIMX_PENDING || !bundle.message) return memory_.put(&bundle, sizeof bundle);
    simx_host_abandon(bundle.message);
    memory_.quarantine(&bundle);
}

void Answers::flush() noexcept {
    for (;;) {
        auto taking = lock_.hold();
        Bundle* const bundle = open_.pop();
        if (!bundle) return;
        ++bundle->holders;
        taking.release(); // the host may call back from within
        simx_message* message = nullptr;
        const int error = simx_host_send(bundle->context->network(), bundle->peer, bundle->context->tags().of_answers(),
                                         bundle->bytes, bundle->size, nullptr, SIMX_FITS, &message);
        const auto held = lock_.hold();
        bundle->message = message;
        if (error || !message) bundle->outcome = error;
        release(*bundle);
    }
}

Task Answers::give(Execution& execution, int peer, Data data) {
    if (execution.is_tainted()) data = {};
    count_send(execution, data.size());
    if (execution.watch) execution.watch->transferring(true, peer, data.size(), false);
    Share share(execution, peer, data);
    if (!execution.is_in_round) execution.process().answers.flush(); // the rank may leave MPI next
    co_await Until(
        [&] {
            const int outcome = share.outcome();
            if (outcome != SIMX_PENDING && outcome != SIMX_SUCCESS) execution.fail(outcome);
            return outcome == SIMX_SUCCESS || execution.keep_polling();
        },
        peer);
}

// Of the calls that await one peer, the oldest receives for all.
class Answers::Wait : public Listed<> {
  public:
    Wait(Execution& execution, int peer, const Data& room)
        : answers_(execution.process().answers), execution_(execution), peer_(peer), room_(room) {
        const auto held = answers_.lock_.hold();
        receives_ = !next_alike([](const Wait& other) { return other.receives_; });
        answers_.waits_.push(*this);
    }
    ~Wait() {
        const auto held = answers_.lock_.hold();
        unlist();
        if (Wait* const next = receives_ ? next_alike([](const Wait& other) { return !other.size_; }) : nullptr) {
            next->receives_ = true;
            next->execution_.sleeper()->wake();
        }
    }

    bool receives() {
        const auto held = answers_.lock_.hold();
        return receives_;
    }
    // Of the answer, once it has come.
    std::optional<size_t> size() {
        const auto held = answers_.lock_.hold();
        return size_;
    }
    void hand_out(Data bundle) {
        const auto held = answers_.lock_.hold();
        for (Label label{}; !bundle.empty(); bundle = bundle.from(sizeof label + label.size)) {
            std::memcpy(&label, bundle.address(), sizeof label);
            Wait* const wait = next_alike([&](const Wait& other) {
                return !other.size_ && other.execution_.sequence().name == label.sequence &&
                       other.execution_.number() == label.number;
            });
            if (!wait) continue; // its call has failed
            copy(wait->room_, bundle[{sizeof label, label.size}]);
            wait->size_ = label.size;
            wait->execution_.sleeper()->wake();
        }
    }

  private:
    Wait* next_alike(auto is_wanted) const {
        for (Wait& other : answers_.waits_)
            if (&other.execution_.context() == &execution_.context() && other.peer_ == peer_ && is_wanted(other))
                return &other;
        return nullptr;
    }

    Answers& answers_;
    Execution& execution_;
    int peer_;
    Data room_;
    bool receives_;
    std::optional<size_t> size_;
};

Task Answers::await(Execution& execution, int peer, Data room) {
    count_receive(execution, room.size());
    if (execution.watch) execution.watch->transferring(false, peer, room.size(), false);
    execution.context().note_answer_from(peer);
    Wait wait(execution, peer, room);
    co_await Until([&] { return wait.size() || wait.receives() || execution.has_left(); }, peer);
    while (!wait.size() && !execution.has_left()) {
        const Scratch bundle(execution.arena(), longest_bundle);
        Incoming message(execution, peer, execution.context().tags().of_answers(), bundle.data());
        co_await Until([&] { return message.has_ended_while(!execution.has_left()); }, peer);
        wait.hand_out(bundle.first(message.received()));
    }
    if (execution.is_wrong_length(wait.size().value_or(0), room.size())) execution.mistrust(SIMX_ERROR_TRUNCATED);
}

} // namespace simx
