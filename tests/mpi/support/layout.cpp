#include "layout.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "harness.hpp"

namespace mpi_test {
namespace {

std::mutex known_maps_lock;
std::map<MPI_Datatype, TypeMap> known_maps;

MPI_Aint bytes_of(MPI_Datatype type) {
    int size = 0;
    MPI_Type_size(type, &size);
    return size;
}

// Calls copy(address, position in the packed data, length) for each run of bytes.
void for_each_run(const TypeMap& map, const void* buffer, size_t count, auto copy) {
    auto element = reinterpret_cast<MPI_Aint>(buffer);
    const Range first = map.pieces.front();
    if (map.pieces.size() == 1 && first.end - first.begin == map.extent && count > 0)
        return copy(reinterpret_cast<void*>(element + first.begin), 0, count * map.extent);
    for (size_t position = 0; count > 0; --count, element += map.extent) {
        for (const auto [begin, end] : map.pieces) {
            copy(reinterpret_cast<void*>(element + begin), position, end - begin);
            position += end - begin;
        }
    }
}

void append(std::vector<Range>& pieces, Range piece) {
    if (!pieces.empty() && pieces.back().end == piece.begin)
        pieces.back().end = piece.end;
    else
        pieces.push_back(piece);
}

enum class Shape { contiguous, padded, gapped, reversed, interleaved };
constexpr const char* shape_names[] = {"contiguous", "padded", "gapped", "reversed", "interleaved"};

struct Placement {
    std::vector<MPI_Aint> offsets;
    MPI_Aint extent = 0;
};

Placement place(const Signature& fields, Shape shape, size_t slots, Dice& dice) {
    Placement result{.offsets = std::vector<MPI_Aint>(fields.size())};
    if (shape == Shape::interleaved) { // like the columns of a matrix
        for (MPI_Datatype field : fields) result.extent = std::max(result.extent, bytes_of(field));
        for (size_t i = 0; i < fields.size(); ++i) result.offsets[i] = i * (slots + 1) * result.extent;
        return result;
    }
    for (size_t step = 0; step < fields.size(); ++step) {
        const size_t i = shape == Shape::reversed ? fields.size() - 1 - step : step;
        result.offsets[i] = result.extent;
        result.extent += bytes_of(fields[i]) + (shape == Shape::gapped ? dice.pick({0, 1, 4, 8}) : 0);
    }
    if (shape == Shape::padded) result.extent += dice.pick({1, 8, 24});
    return result;
}

} // namespace

size_t bytes_in(const Signature& signature) {
    size_t bytes = 0;
    for (MPI_Datatype field : signature) bytes += bytes_of(field);
    return bytes;
}

size_t TypeMap::size() const {
    size_t bytes = 0;
    for (const auto [begin, end] : pieces) bytes += end - begin;
    return bytes;
}

Range TypeMap::span(size_t count) const {
    if (count == 0) return {0, 0};
    Range whole = pieces.front();
    for (const auto [begin, end] : pieces) whole = {std::min(whole.begin, begin), std::max(whole.end, end)};
    (extent < 0 ? whole.begin : whole.end) += static_cast<MPI_Aint>(count - 1) * extent;
    return whole;
}

Packed TypeMap::read(const void* buffer, size_t count) const {
    Packed data(count * size());
    for_each_run(*this, buffer, count, [&](const void* address, size_t position, size_t length) {
        std::memcpy(&data[position], address, length);
    });
    return data;
}

void TypeMap::write(const Packed& data, void* buffer) const {
    for_each_run(*this, buffer, data.size() / size(),
                 [&](void* address, size_t position, size_t length) { std::memcpy(address, &data[position], length); });
}

TypeMap type_map_of(MPI_Datatype type) {
    const std::scoped_lock lock(known_maps_lock);
    const auto found = known_maps.find(type);
    EXPECT(found != known_maps.end(), "a user operation was given a datatype that the caller never passed");
    return found->second;
}

Layout::Layout(MPI_Datatype predefined, const Signature& signature) : type(predefined), description("predefined") {
    MPI_Aint lower_bound = 0;
    MPI_Aint true_extent = 0;
    MPI_Type_get_extent(type, &lower_bound, &map.extent);
    MPI_Type_get_true_extent(type, &lower_bound, &true_extent);
    map.pieces = {{0, bytes_of(signature.front())}};
    if (signature.size() == 2) append(map.pieces, {true_extent - bytes_of(signature.back()), true_extent});
    publish();
}

Layout::Layout(const Signature& signature, int units, size_t slots, Dice& dice) {
    Signature fields;
    for (int unit = 0; unit < units; ++unit) fields.insert(fields.end(), signature.begin(), signature.end());

    const auto shape = dice.one_in(4) ? Shape::contiguous : static_cast<Shape>(dice.below(std::size(shape_names)));
    auto [offsets, extent] = place(fields, shape, slots, dice);
    const MPI_Aint shift = tame ? 0 : dice.pick({0, 0, 0, 3, 40, -16, -4097});
    const auto lower_bound = tame ? 0 : dice.pick<MPI_Aint>({shift, shift, 0, -8});
    map.extent = !tame && dice.one_in(8) ? -extent : extent;
    for (size_t i = 0; i < fields.size(); ++i) {
        offsets[i] += shift;
        append(map.pieces, {offsets[i], offsets[i] + bytes_of(fields[i])});
    }

    const std::vector<int> ones(fields.size(), 1);
    MPI_Datatype unbounded;
    MPI_Type_create_struct(static_cast<int>(fields.size()), ones.data(), offsets.data(), fields.data(), &unbounded);
    MPI_Type_create_resized(unbounded, lower_bound, map.extent, &type);
    MPI_Type_free(&unbounded);
    description = text("%s (%d units, shift %td, lower bound %td, extent %td)", shape_names[static_cast<int>(shape)],
                       units, shift, lower_bound, map.extent);
    commit();
}

Layout::Layout(const Layout& relative, const void* origin)
    : map(relative.map), description(relative.description + " at MPI_BOTTOM") {
    MPI_Aint address = 0;
    MPI_Get_address(origin, &address);
    MPI_Type_create_hindexed_block(1, 1, &address, relative.type, &type);
    for (Range& piece : map.pieces) piece = {piece.begin + address, piece.end + address};
    commit();
}

void Layout::free_handle() {
    if (std::exchange(owns_handle_, false)) MPI_Type_free(&type);
}

void Layout::commit() {
    MPI_Type_commit(&type);
    owns_handle_ = true;
    publish();
}

void Layout::publish() const {
    const std::scoped_lock lock(known_maps_lock);
    known_maps[type] = map;
}

std::shared_ptr<Layout> draw_layout(const Signature& signature, int units, size_t slots, Dice& dice) {
    if (signature.size() == 1 && units == 1 && !dice.one_in(3))
        return std::make_shared<Layout>(signature.front(), signature);
    return std::make_shared<Layout>(signature, units, slots, dice);
}

} // namespace mpi_test
