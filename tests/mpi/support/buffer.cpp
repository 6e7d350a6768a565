#include "buffer.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "harness.hpp"

namespace mpi_test {
namespace {

constexpr MPI_Aint guard_bytes = 128;

// How many units one element holds: a divisor of every block.
int draw_element_units(int common_divisor, Dice& dice) {
    const int wanted = dice.pick({1, 1, 2, 3, 4, 8, 15, 64, common_divisor});
    return wanted == 0 || wanted > 512 ? 1 : std::gcd(wanted, common_divisor);
}

bool is_dense(const std::shared_ptr<Layout>& layout) {
    return layout->map.pieces.size() == 1 && layout->map.extent == MPI_Aint(layout->map.size());
}

} // namespace

Buffer::Buffer(const std::vector<int>& units, Blocks blocks, const Signature& signature,
               const std::shared_ptr<Layout>& dictated, Dice dice)
    : counts_(units.size()),
      displacements_(units.size()),
      offsets_(units.size()),
      filler_(static_cast<uint8_t>(dice.next())) {
    if (blocks == Blocks::w)
        lay_out_with_own_types(units, signature, dice);
    else
        lay_out_with_one_type(units, blocks == Blocks::v, signature, dictated, dice);
    allocate(dictated != nullptr, dice);
    // Open MPI may take such a type for gapped.
    const bool must_stay_plain = twin_->is_on_device() && Device::is_unknown();
    if (!dictated && !must_stay_plain && dice.one_in(8)) move_to_bottom();
    for (const auto& layout : layouts_) types_.push_back(layout->type);
}

void Buffer::lay_out_with_one_type(const std::vector<int>& units, bool displaced, const Signature& signature,
                                   const std::shared_ptr<Layout>& dictated, Dice& dice) {
    int common_divisor = 0;
    for (const int block : units) common_divisor = std::gcd(common_divisor, block);
    const int element_units = dictated ? 1 : draw_element_units(common_divisor, dice);

    const bool scattered = displaced && !dice.one_in(3);
    const std::vector<int> order = dice.permutation(units.size());
    const int first = scattered ? dice.between(-3, 3) : 0;
    int next = first;
    for (size_t step = 0; step < units.size(); ++step) {
        const size_t block = scattered ? order[step] : step;
        counts_[block] = units[block] / element_units;
        displacements_[block] = next;
        next += counts_[block] + (scattered ? dice.below(3) : 0);
    }

    layouts_.assign(units.size(), dictated ? dictated : draw_layout(signature, element_units, next - first, dice));
    for (size_t block = 0; block < units.size(); ++block)
        offsets_[block] = displacements_[block] * layouts_[block]->map.extent;
}

void Buffer::lay_out_with_own_types(const std::vector<int>& units, const Signature& signature, Dice& dice) {
    layouts_.resize(units.size());
    MPI_Aint next = 0;
    for (const int block : dice.permutation(units.size())) {
        const int element_units = draw_element_units(units[block], dice);
        counts_[block] = units[block] / element_units;
        layouts_[block] = draw_layout(signature, element_units, counts_[block], dice);
        const Range span = layouts_[block]->map.span(counts_[block]);
        offsets_[block] = next - span.begin;
        displacements_[block] = static_cast<int>(offsets_[block]);
        next += span.end - span.begin + dice.pick({0, 5, 64});
    }
}

void Buffer::allocate(bool reduces, Dice& dice) {
    Range used{0, 0};
    for (size_t block = 0; block < layouts_.size(); ++block) {
        const Range span = layouts_[block]->map.span(counts_[block]);
        used = {std::min(used.begin, offsets_[block] + span.begin), std::max(used.end, offsets_[block] + span.end)};
    }
    const MPI_Aint front_guard = guard_bytes + 16 * dice.below(4);
    memory_.assign(front_guard + used.end - used.begin + guard_bytes, filler_);
    const bool may_use_device =
        Device::chosen() && (!Device::is_unknown() || (!reduces && std::ranges::all_of(layouts_, is_dense)));
    twin_ =
        std::make_unique<Twin>(std::as_writable_bytes(std::span(memory_)), may_use_device && !dice.fork(0).one_in(3));
    origin_ = static_cast<std::byte*>(twin_->address()) + (front_guard - used.begin);
}

void Buffer::move_to_bottom() {
    if (Layout::tame) return;
    for (auto& layout : layouts_) layout = std::make_shared<Layout>(*layout, origin_);
    origin_ = MPI_BOTTOM;
}

Side Buffer::arguments() {
    return {origin_, counts_[0], types_[0], counts_.data(), displacements_.data(), offsets_.data(), types_.data()};
}

std::string Buffer::description() const {
    std::string counts;
    for (size_t block = 0; block < counts_.size(); ++block)
        counts += text("%d@%d ", counts_[block], displacements_[block]);
    return counts + "of " + layouts_[0]->description + (twin_->is_on_device() ? ", in the device" : "");
}

void Buffer::free_handles() {
    for (const auto& layout : layouts_) layout->free_handle();
}

void* Buffer::address_of(size_t block) const {
    const MPI_Aint to_host = reinterpret_cast<MPI_Aint>(memory_.data()) - reinterpret_cast<MPI_Aint>(twin_->address());
    return reinterpret_cast<void*>(reinterpret_cast<MPI_Aint>(origin_) + offsets_[block] + to_host);
}

void Buffer::put(size_t block, const Packed& data) {
    layouts_[block]->map.write(data, address_of(block));
}

Packed Buffer::take(size_t block) {
    Packed data = layouts_[block]->map.read(address_of(block), counts_[block]);
    put(block, Packed(data.size(), filler_));
    return data;
}

bool Buffer::is_blank() const {
    return memory_[0] == filler_ && std::memcmp(memory_.data(), &memory_[1], memory_.size() - 1) == 0;
}

} // namespace mpi_test
