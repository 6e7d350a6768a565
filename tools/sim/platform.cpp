#include "sim/platform.hpp"

#include <cerrno>
#include <system_error>

#include "sim/child.hpp"

namespace simx::sim {
namespace {

struct Network {
    const char *bandwidth, *link_latency;
    const char* overhead;    // the seconds that a send or a receive keeps its rank busy
    const char* eager_limit; // shorter messages leave before their receive is posted
    std::string topology;
};

constexpr int nodes_per_switch = 16;

std::string platform_text(const Network& network, int nodes) {
    std::string text =
        "<?xml version='1.0'?><!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>"
        "<platform version='4.1'><config><prop id='network/crosstraffic' value='0'/>";
    const auto set = [&](const std::string& name, const std::string& value) {
        text += "<prop id='smpi/" + name + "' value='" + value + "'/>";
    };
    for (const char* name : {"os", "ois", "or"}) set(name, std::string("0:") + network.overhead + ":0");
    for (const char* name : {"async-small-thresh", "send-is-detached-thresh"}) set(name, network.eager_limit);
    return text + "</config><cluster id='cluster' prefix='node' suffix='' speed='1Gf' radical='0-" +
           std::to_string(nodes - 1) + "' bw='" + network.bandwidth + "' lat='" + network.link_latency +
           "' loopback_bw='80GBps' loopback_lat='0' " + network.topology + "/></platform>\n";
}

std::string fat_tree(int nodes) {
    const int switches = (nodes - 1) / nodes_per_switch + 1;
    const std::string ports = std::to_string(nodes_per_switch);
    const std::string shape = "2;" + ports + ',' + std::to_string(switches) + ";1," + ports + ";1,1";
    return platform_text(
        {"100Gbps", "0.35us", "2.5e-7", "12288", "topology='FAT_TREE' topo_parameters='" + shape + "'"},
        switches * nodes_per_switch);
}

std::string tcp(int nodes) {
    return platform_text({"10Gbps", "8us", "4e-6", "65536", ""}, nodes);
}

} // namespace

Platform::Platform(const std::string& name, int nodes) : path_(name) {
    if (name == "fat-tree" || name == "tcp") {
        generated_ = temporary_file();
        const std::string text = name == "tcp" ? tcp(nodes) : fat_tree(nodes);
        if (std::fputs(text.c_str(), generated_.get()) < 0 || std::fflush(generated_.get()) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot write a temporary file");
        path_ = "/proc/self/fd/" + std::to_string(fileno(generated_.get()));
    } else if (const File file(std::fopen(name.c_str(), "r"));
               !file || (std::fgetc(file.get()) < 0 && std::ferror(file.get()))) {
        throw std::system_error(errno, std::generic_category(), "cannot read the platform " + name);
    }
}

} // namespace simx::sim
