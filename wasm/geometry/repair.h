#pragma once

#include "geometry/disjoint_sets.h"
#include "geometry/mesh.h"

namespace marrow {

// Turns triangles to agree with their neighbours, and groups them into the patches that agree.
// Whether a patch faces out or in is left to the caller.
Groups unifyWinding(Mesh& mesh);

// Closes holes of a few edges with new triangles. Wide openings, such as a hem, stay open.
void fillSmallHoles(Mesh& mesh);

}  // namespace marrow
