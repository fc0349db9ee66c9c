#pragma once

#include "budget/codecs.h"
#include "formats/fbx/write.h"
#include "pipeline/authoring.h"
#include "pipeline/saved_work.h"

// Writing files. The host holds the pictures and the finished file, so that the core's memory need not.
namespace marrow {

// Some bytes of a file. The host copies them into place before it returns, and leaves the rest zero.
struct FilePiece {
  OutputFormat format = OutputFormat::Glb;  // says which file
  uint64_t fileSize = 0;
  uint64_t offset = 0;
  std::span<const uint8_t> bytes;
  std::optional<int> picture;  // the id of the picture whose bytes these are, in place of `bytes`
};

// What the host needs to convert a model's textures for FBX and VRM, which hold only PNG and JPEG.
struct TextureList {
  std::vector<Picture> images;
  std::vector<std::vector<int>> textures;  // the images of each, the one that needs no extension first
  std::vector<MapBake> bakes;              // for FBX
};

// Makes a file lighter, as the last step.
struct Budget {
  std::optional<int> triangles;
  int lods = 0;
  bool compress = false;
  Simplifier simplify;
  Encoder encode;
};

struct Output {
  Destination destination;
  std::function<void(FilePiece piece)> write;  // gets the GLB, and then the file of any other format
  std::vector<Picture> images;                 // for FBX and VRM, in place of the `TextureList`'s
  std::vector<Picture> scaled;                 // the same for any format, where some were made smaller
  std::optional<Budget> budget;
  std::vector<BakedMap> baked;  // for FBX: one for each of the `TextureList`'s bakes
  std::string vrmMeta;          // as JSON text
  bool clipsOnly = false;       // whether the meshes are left out
  std::optional<std::string>
      sourceTag;  // see `Authorship`; none where the caller may have added work of their own
};

TextureList listTextures(const Model& model);

// These return notices. The format must suit the model: PLY for splats alone, and FBX and VRM for meshes.
// With `adapts`, a rig that was not made for the destination is first adapted to it.
Notices exportRig(Model& model, Rig rig, Contents contents, const Output& output, bool adapts);

// The model's file with these clips too, each in place of any of its name. `rig` is the file's own, and only
// a preset or a VRM changes it. `pose` is for a PLY.
Notices exportWithClips(Model& model, Rig rig, std::vector<Clip> clips, std::optional<NamedPose> pose,
                        const Output& output);

}  // namespace marrow
