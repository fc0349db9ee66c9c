#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gltf/node_tree.h"

namespace marrow {

// Hands out node names that nothing else has, even after Three.js strips its reserved characters.
class NodeNames {
 public:
  // `skipped` flags the nodes whose names are free.
  NodeNames(const Json& json, const std::vector<bool>& skipped);

  [[nodiscard]] bool has(const std::string& name) const;
  // `name` itself if it is free, else with the suffix, and then a number.
  std::string claim(const std::string& name, const std::string& suffix);

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> numbers_;
};

// Rearranges a document's nodes. Their children and the scenes' roots are rewritten at commit().
class NodeEditor {
 public:
  NodeEditor(Json& json, const NodeTree& tree);

  Json& operator[](int node) { return json_.at("nodes").at(node); }
  [[nodiscard]] bool hasChildren(int node) const { return childCounts_[node] > 0; }
  [[nodiscard]] bool isRoot(int node) const { return parents_[node] == -1; }
  [[nodiscard]] int rootOf(int node) const;

  // A root appears in the scenes that its original did, and those added with show().
  int add(Json node, int parent = -1);
  void move(int node, int parent);
  void show(int node, const std::vector<int>& scenes);
  // The node keeps its index until the document is pruned.
  void remove(int node);

  // Returns which nodes remain.
  std::vector<bool> commit();

 private:
  static constexpr int kRemoved = -2;

  Json& json_;
  std::vector<int> parents_;
  std::vector<int> childCounts_;
  std::vector<std::set<int>> scenes_;
};

}  // namespace marrow
