#include "separation/min_cut.h"

#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <cmath>
#include <numeric>

namespace marrow {
namespace {

using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                 boost::no_property, uint32_t, uint32_t>;
using Arc = Graph::edge_descriptor;

// Whole numbers make the flow exact, and so the same on every machine.
constexpr double kTotalCapacity = 1e15;

}  // namespace

std::vector<bool> minimumCut(std::span<const float> preferences, std::span<const CutLink> links) {
  const auto source = static_cast<uint32_t>(preferences.size());
  const uint32_t sink = source + 1;
  std::vector<CutLink> all(links.begin(), links.end());
  for (uint32_t item = 0; item < source; ++item)
    all.push_back({item, preferences[item] > 0 ? source : sink, std::abs(preferences[item])});

  double total = 1e-30;
  std::vector<uint32_t> ends(sink + 1);
  for (const auto& [from, to, cost] : all) {
    ++ends[from];
    ++ends[to];
    total += cost;
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<std::pair<uint32_t, uint32_t>> arcs(ends.back());
  std::vector<Arc> reverses(arcs.size());
  std::vector<int64_t> capacities(arcs.size());
  for (const auto& [from, to, cost] : all) {
    const uint32_t there = --ends[from];
    const uint32_t back = --ends[to];
    arcs[there] = {from, to};
    arcs[back] = {to, from};
    reverses[there] = Arc(to, back);
    reverses[back] = Arc(from, there);
    capacities[there] = capacities[back] = std::llround(cost / total * kTotalCapacity);
  }

  Graph graph(boost::edges_are_sorted, arcs.begin(), arcs.end(), sink + 1);
  const auto byArc = [&](auto& values) {
    return boost::make_iterator_property_map(values.begin(), get(boost::edge_index, graph));
  };
  std::vector<int64_t> residuals(arcs.size());
  std::vector<boost::default_color_type> trees(sink + 1);
  boost::boykov_kolmogorov_max_flow(graph, byArc(capacities), byArc(residuals), byArc(reverses), trees.data(),
                                    get(boost::vertex_index, graph), source, sink);
  std::vector<bool> labels(source);
  for (uint32_t item = 0; item < source; ++item) labels[item] = trees[item] == boost::black_color;
  return labels;
}

}  // namespace marrow
