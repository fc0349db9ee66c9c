#pragma once

#include "fit/portrait.h"
#include "io/open.h"

namespace marrow {

// The base colours of an asset's mesh.
Paintwork readPaintwork(const Asset& asset);

}  // namespace marrow
