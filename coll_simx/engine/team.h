// Some ranks of a communicator: all of them, one node's, or one lane's. A team is a small view and costs nothing.
#pragma once

#include "engine/process.h"
#include "engine/receive.h"
#include "engine/send.h"
#include "placement/groups.h"
#include "topology/ring.h"

namespace simx {

// Ranks of a team: a run of them, or a list.
class Ranks {
  public:
    Ranks(int first, int end) : first_(first), size_(end - first) {}
    Ranks(std::span<const int> list) : list_(list.data()), size_(int(list.size())) {}

    int size() const { return size_; }
    int operator[](int index) const { return list_ ? list_[index] : first_ + index; }

  private:
    const int* list_ = nullptr;
    int first_ = 0, size_;
};

class Team {
  public:
    Team() = default;
    // All ranks. Without a placement they count as being on one node, or each on its own.
    Team(Execution& execution, int size, int rank, bool one_node, const Placement* placement)
        : execution_(&execution),
          placement_(placement),
          size_(size),
          rank_(rank),
          one_node_(one_node),
          crowded_(placement && placement->crowded) {}

    operator Executor&() const { return *execution_; }
    Execution& execution() const { return *execution_; }
    Process& process() const { return execution_->process(); }
    Arena& arena() const { return execution_->arena(); }
    Scratch scratch(size_t size) const { return {arena(), size}; }

    int size() const { return size_; }
    int rank() const { return rank_; }
    Ranks everyone() const { return {0, size_}; }
    Ring ring() const { return {size_, rank_}; }
    // For work that any rank could do. It moves on with each call that may be pending beside others.
    int rank_on_duty() const {
        return execution_->sleeper() ? int((execution_->sequence().name + execution_->number()) % size_) : 0;
    }

    bool on_one_node() const { return one_node_; }
    bool is_crowded() const { return crowded_; }
    Groups nodes() const {
        return placement_ && !one_node_ ? Groups(*placement_) : Groups(size_, one_node_ ? size_ : 1);
    }
    // The nodes, or on one node the packages, NUMA domains or caches.
    Groups groups() const { return placement_ ? Groups(*placement_) : nodes(); }
    bool has_hierarchy() const { return placement_ && placement_->largest > 1; }

    // These two need a hierarchy. Lane i has member i of every group, and is only for those members to use.
    Team own_group() const {
        const Groups all = groups();
        const int group = all.group_of(rank_);
        Team team(*execution_, all.size(group), all.index_of(rank_), true, placement_->within.get());
        team.peers_ = &placement_->peers[all.start(group)];
        return team;
    }
    Team lane(int index) const {
        Team team(*execution_, groups().count(), groups().group_of(rank_), one_node_, nullptr);
        team.peers_ = placement_->peers.data();
        team.starts_ = placement_->starts.data();
        team.shift_ = index;
        team.crowded_ = crowded_;
        return team;
    }
    // The other group of an intercommunicator.
    Team remote(int size) const {
        Team team(*execution_, size, -1, false, nullptr);
        team.shift_ = size_;
        return team;
    }

    bool is_near(int rank) const { return simx_host_neighbor(execution_->context().network(), peer(rank)) >= 0; }
    Link link(int rank) const { return execution_->context().link(peer(rank)); }

    // Empty data is neither sent nor received.
    Task send(int to, const Data& data) const {
        return data.empty() ? Task() : simx::send(*execution_, link(to), data);
    }
    Task receive(int from, const Data& data) const {
        return data.empty() ? Task() : simx::receive(*execution_, link(from), data);
    }
    void receive(int from, size_t size, Parcel& parcel) const { parcel.receive(*execution_, link(from), size); }
    // Receiving without a task: once a message has arrived, `use` can read it in shared memory.
    bool has_arrived(int from, size_t size) const { return simx::has_arrived(*execution_, link(from), size); }
    template <class Use>
    void read(int from, size_t size, Use use) const {
        count_receive(*execution_, size);
        const Link source = link(from);
        source.neighbor->inbox.read_whole(execution_->envelope(source), size, use);
    }
    // See Answers. The first says whether all ranks are to use the other two, for answers of that size.
    bool bundles_answers(size_t size) const {
        return execution_->sleeper() && size <= Answers::longest && !peers_ && !one_node_ && !has_hierarchy();
    }
    Task answer(int to, const Data& data) const { return Answers::give(*execution_, peer(to), data); }
    Task await_answer(int from, const Data& data) const { return Answers::await(*execution_, peer(from), data); }
    // Messages without data.
    Task signal(int to) const { return simx::send(*execution_, link(to), {}); }
    Task await_signal(int from) const { return simx::receive(*execution_, link(from), {}); }

    // Sends to each of `ranks` but the own one.
    Task multicast(const Ranks& ranks, const Data& data) const {
        if (ranks.size() == 1 && ranks[0] != rank_) return send(ranks[0], data);
        if (ranks.size() == 2 && (ranks[0] == rank_ || ranks[1] == rank_)) return send(ranks[ranks[0] == rank_], data);
        return multicast_widely(ranks, data, long_fragment);
    }
    // The same to ranks that have nothing to do until its first fragment arrives.
    Task feed(const Ranks& ranks, const Data& data) const {
        if (data.size() <= short_fragment || !one_node_) return multicast(ranks, data);
        return multicast_widely(ranks, data, fragment_near(data.size() / 4));
    }
    // A rank's transfer to itself. A long one takes turns with the other transfers.
    Task copy(const Data& to, const Data& from) const {
        if (from.size() > to.size()) execution_->truncate_own_block();
        if (from.size() > long_fragment) return copy_in_turns(*execution_, to, from);
        simx::copy(to, from);
        return {};
    }

  private:
    int peer(int rank) const {
        if (!peers_) return shift_ + rank;
        return peers_[starts_ ? starts_[rank] + shift_ % (starts_[rank + 1] - starts_[rank]) : rank];
    }
    Task multicast_widely(Ranks ranks, Data data, size_t longest_fragment) const;
    static Task copy_in_turns(Execution& execution, Data to, Data from);

    Execution* execution_ = nullptr;
    const Placement* placement_ = nullptr;
    const int *peers_ = nullptr, *starts_ = nullptr;
    int size_ = 0, rank_ = 0, shift_ = 0;
    bool one_node_ = false, crowded_ = false;
};

} // namespace simx
