#include "asset/node_editor.h"

#include <algorithm>
#include <utility>

namespace marrow {
namespace {

std::string asThreeSeesIt(std::string name) {
  std::erase_if(name, [](char c) { return std::string_view("[].:/").find(c) != std::string_view::npos; });
  std::ranges::replace(name, ' ', '_');
  return name;
}

// Lists `members`: first those that the list already had, in its order.
void relist(Json& owner, const char* key, std::set<int> members) {
  Json list;
  for (const Json& old : items(owner, key)) {
    if (members.erase(old.get<int>()) > 0) list.push_back(old);
  }
  for (const int added : members) list.push_back(added);
  setOrErase(owner, key, std::move(list));
}

}  // namespace

NodeNames::NodeNames(const Json& json, const std::vector<bool>& skipped) {
  const auto nodes = items(json, "nodes");
  for (size_t node = 0; node < nodes.size(); ++node) {
    const Json& name = member(nodes[node], "name");
    if (name.is_string() && (node >= skipped.size() || !skipped[node]))
      taken_.insert(asThreeSeesIt(name.get<std::string>()));
  }
}

bool NodeNames::has(const std::string& name) const {
  return taken_.contains(asThreeSeesIt(name));
}

std::string NodeNames::claim(const std::string& name, const std::string& suffix) {
  std::string candidate = name;
  while (!taken_.insert(asThreeSeesIt(candidate)).second) {
    const int number = ++numbers_[name + suffix];
    candidate = name + suffix + (number > 1 ? std::to_string(number) : "");
  }
  return candidate;
}

NodeEditor::NodeEditor(Json& json, const NodeTree& tree)
    : json_(json), parents_(tree.parents), childCounts_(parents_.size()) {
  for (const auto& scenes : tree.scenes) scenes_.emplace_back(scenes.begin(), scenes.end());
  for (const int parent : parents_) {
    if (parent >= 0) ++childCounts_[parent];
  }
}

int NodeEditor::rootOf(int node) const {
  while (parents_[node] >= 0) node = parents_[node];
  return node;
}

int NodeEditor::add(Json node, int parent) {
  const int index = append(json_, "nodes", std::move(node));
  parents_.push_back(-1);
  childCounts_.push_back(0);
  scenes_.emplace_back();
  move(index, parent);
  return index;
}

void NodeEditor::move(int node, int parent) {
  if (const int old = std::exchange(parents_[node], parent); old >= 0) --childCounts_[old];
  if (parent >= 0) ++childCounts_[parent];
}

void NodeEditor::show(int node, const std::vector<int>& scenes) {
  scenes_[node].insert(scenes.begin(), scenes.end());
}

void NodeEditor::remove(int node) {
  move(node, kRemoved);
  (*this)[node] = Json::object();
}

std::vector<bool> NodeEditor::commit() {
  if (items(json_, "scenes").empty()) json_["scene"] = append(json_, "scenes", Json::object());
  if (!json_.contains("scene")) json_["scene"] = 0;
  const auto scenes = items(json_, "scenes");
  std::vector<std::set<int>> roots(scenes.size());
  std::vector<std::set<int>> children(parents_.size());
  std::vector<bool> remains;
  for (int node = 0; std::cmp_less(node, parents_.size()); ++node) {
    remains.push_back(parents_[node] != kRemoved);
    if (parents_[node] >= 0) children[parents_[node]].insert(node);
    if (parents_[node] != -1) continue;
    for (const int scene : scenes_[node]) roots[scene].insert(node);
  }
  for (int node = 0; std::cmp_less(node, parents_.size()); ++node)
    relist((*this)[node], "children", std::move(children[node]));
  for (size_t scene = 0; scene < scenes.size(); ++scene)
    relist(scenes[scene], "nodes", std::move(roots[scene]));
  return remains;
}

}  // namespace marrow
