#include "cell.hpp"

#include <climits>

#include "world.hpp"

namespace simx::bench {

Cell Cell::normalized() const {
    const Cell plain{collective, 0};
    Cell cell = *this;
    cell.bytes = count() * datatype->bytes();
    if (collective->flow == Flow::barrier) {
        cell.bytes = plain.bytes;
        cell.datatype = plain.datatype;
    }
    if (!collective->reduces()) cell.operation = plain.operation;
    if (collective->blocks == Blocks::equal) cell.counts = plain.counts;
    return cell;
}

bool Cell::is_legal() const {
    if (buffers == Buffers::in_place && !collective->works_in_place()) return false;
    if (collective->reduces() && !operation->takes(*datatype)) return false;
    if (datatype->construction == Construction::subarray)
        return collective->name == "alltoallw" && counts == Counts::even;
    return datatype->is_available();
}

bool Cell::displacements_fit() const {
    if (collective->blocks == Blocks::equal) return true;
    constexpr int most_neighbors = 6;
    const size_t blocks = collective->is_neighborhood() ? most_neighbors : size_of(MPI_COMM_WORLD);
    return blocks * count() * (collective->blocks == Blocks::typed ? datatype->extent : 1) <= INT_MAX;
}

std::string Cell::variant() const {
    std::string words;
    const auto add = [&](std::string_view word, std::string_view usual) {
        if (word != usual) words.append(words.empty() ? "" : " ").append(word);
    };
    const auto add_enumerator = [&](auto value, const auto& names) {
        add(names[static_cast<size_t>(value)], names[0]);
    };
    add_enumerator(form, form_names);
    add_enumerator(buffers, buffers_names);
    add(datatype->name, datatypes().front().name);
    add(operation->name, operations().front().name);
    add_enumerator(counts, counts_names);
    add_enumerator(communicator, communicator_names);
    return words;
}

} // namespace simx::bench
