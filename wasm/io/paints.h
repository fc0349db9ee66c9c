#pragma once

#include "io/open.h"
#include "video/portrait.h"

namespace marrow {

// The base colours of an asset's mesh.
Paintwork readPaintwork(const Asset& asset);

// For a surface over an asset's splats: each vertex takes the colour of those around it.
Paintwork paintFromSplats(const Asset& asset, const Mesh& surface);

}  // namespace marrow
