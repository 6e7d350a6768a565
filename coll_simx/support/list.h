// A list whose items bring their own links, so that joining and leaving it allocate nothing and cannot fail.
#pragma once

#include <cstddef>

#include "support/invariant.h"

namespace simx {

// An item derives from this once for each list that it can be in, with a `Role` to tell them apart.
template <class Role = void>
struct Listed {
    Listed() = default;
    Listed(const Listed&) = delete;

    bool is_listed() const { return next != nullptr; }
    void unlist() {
        SIMX_INVARIANT(is_listed());
        previous->next = next;
        next->previous = previous;
        next = nullptr;
    }

    Listed *next = nullptr, *previous = nullptr;
};

template <class Item, class Role = void>
class List {
  public:
    using Node = Listed<Role>;

    List() { ends_.next = ends_.previous = &ends_; }

    bool empty() const { return ends_.next == &ends_; }
    // These three are null past the ends.
    Item* front() const { return item(ends_.next); }
    Item* back() const { return item(ends_.previous); }
    Item* after(const Node& node) const { return item(node.next); }

    void push(Node& node) {
        SIMX_INVARIANT(!node.is_listed());
        node.next = &ends_;
        node.previous = ends_.previous;
        node.previous->next = ends_.previous = &node;
    }
    Item* pop() {
        Item* const first = front();
        if (first) ends_.next->unlist();
        return first;
    }

    struct Iterator {
        Node* node;
        Item& operator*() const { return static_cast<Item&>(*node); }
        void operator++() { node = node->next; }
        bool operator!=(const Node* end) const { return node != end; }
    };
    Iterator begin() const { return {ends_.next}; }
    const Node* end() const { return &ends_; }

  private:
    Item* item(Node* node) const { return node == &ends_ ? nullptr : static_cast<Item*>(node); }

    Node ends_;
};

} // namespace simx
