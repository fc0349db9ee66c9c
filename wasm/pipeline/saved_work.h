#pragma once

#include "pipeline/model.h"

// What a written file holds of the work that made it, and reading that back.
namespace marrow {

// What a file holds beside its rig.
struct Contents {
  std::optional<std::vector<Clip>> clips;  // without them, the source's stay
  std::optional<NamedPose> pose;           // that the nodes rest in
  std::optional<std::string> notes;        // the caller's JSON, as text
  bool numbersVertices = false;
};

struct SavedWork {
  Rig rig;
  Contents contents;
};

// The file's own rig and clips, with all that Marrow recorded if the rig is unchanged since. None for a file
// with no bound skeleton. Throws NEWER_VERSION.
std::optional<SavedWork> readSavedWork(Model& model);

// The file's own clips, as they play on this rig.
std::vector<Clip> ownClips(Model& model, const Rig& rig);

// The model's document with this rig, these contents and a record of both.
Document riggedDocument(Model& model, const Rig& rig, Contents contents);

}  // namespace marrow
