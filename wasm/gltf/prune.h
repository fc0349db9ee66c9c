#pragma once

#include <vector>

#include "gltf/document.h"

namespace marrow {

// Keeps the flagged items of a list. Returns each item's new index, or -1.
std::vector<int> keepItems(Json& owner, const char* key, const std::vector<bool>& keep);

// Removes the nodes that do not remain, and the clips, skins, accessors and buffer views that nothing
// uses. An unknown extension may hold indices, so no item moves whose index appears in one.
void prune(Document& document, const std::vector<bool>& nodesRemaining);

// Only its nodes, its skins, and the clips' channels that move nodes.
Document withoutMeshes(Document document);

}  // namespace marrow
