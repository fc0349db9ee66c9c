#include "pipeline/exporting.h"

#include "asset/chosen_clips.h"
#include "asset/for_godot.h"
#include "budget/compress.h"
#include "budget/reduce.h"
#include "formats/ply/splats.h"
#include "formats/vrm/vrm.h"
#include "gltf/prune.h"
#include "gltf/splats.h"
#include "pipeline/adapting.h"
#include "skin/linear_blend.h"
#include "splats/transform.h"

namespace marrow {
namespace {

void writePieces(const Glb& file, OutputFormat format, const Output& output) {
  for (const Glb::Piece& piece : file.pieces) {
    output.write(piece.bytes ? FilePiece{format, file.size, piece.offset, *piece.bytes, std::nullopt}
                             : FilePiece{format, file.size, piece.offset, {}, piece.picture});
  }
}

void writePosedSplats(Model& model, const Rig& rig, const NamedPose& named, const Output& output) {
  const Skeleton skeleton = rig.skeleton();
  Pose pose = resolvePose(named, skeleton);
  resetTwists(skeleton, pose);
  Splats splats =
      gatherSplats(model.asset(), model.nodeTransforms(rig), rig.move ? &*rig.move : nullptr, true);
  skinSplats(splats, rig.weights, poseSkeleton(skeleton, pose.rotations, pose.offset));
  uint64_t written = 0;
  writeSplatPly(splats, [&](const Bytes& piece, uint64_t total) {
    output.write({OutputFormat::Ply, total, written, piece, std::nullopt});
    written += piece.size();
  });
}

// These return notices.
Notices writeAsFbx(Document document, const Rig& rig, const Authorship& authorship, const Output& output) {
  const Destination& destination = output.destination;
  FbxOptions options;
  options.creator = toText(authorship);
  options.clipsOnly = output.clipsOnly;
  options.isZUp = destination.isZUp;
  options.inCentimetres = destination.inCentimetres;
  // A file that was made for a preset keeps its unit and axes.
  if (const auto& header = document.fbxHeader;
      header && !destination.preset && parseAuthorship(header->creator).isMarrows) {
    options.isZUp = header->isZUp;
    options.inCentimetres = header->inCentimetres;
  }
  if (destination.preset == Preset::Unity) options.engine = FbxOptions::Engine::Unity;
  if (options.inCentimetres) options.engine = FbxOptions::Engine::Unreal;
  // Blender's importers make every bone a deforming one.
  options.dropsTips =
      (destination.preset == Preset::Unreal && (!rig.isForeign() || hasNames(rig, NameStyle::Unreal))) ||
      (destination.preset == Preset::Blender && !rig.isForeign());
  const std::vector<MapBake> bakes = listMapBakes(document.json);
  for (size_t index = 0; index < std::min(bakes.size(), output.baked.size()); ++index)
    options.baked[bakes[index]] = output.baked[index];
  Notices notices;
  writePieces(writeFbx(std::move(document), options, notices), OutputFormat::Fbx, output);
  return notices;
}

Notices writeAsVrm(Document document, const Model& model, const Rig& rig, const Authorship& authorship,
                   const Output& output) {
  const bool isPlaced = rig.move && rig.bodyFrame.isIdentity(0);
  Document avatar = toVrm(std::move(document), {Json::parse(output.vrmMeta), rig.bodyFrame, isPlaced,
                                                &model.asset().document.json});
  Notices notices = avatar.notices;
  stamp(avatar.json, authorship);
  writePieces(packGlb(std::move(avatar)), OutputFormat::Vrm, output);
  return notices;
}

// A scaled picture is a PNG or a JPEG, whatever it was.
void useScaled(Document& document, const std::vector<Picture>& scaled) {
  const bool keepsTypes =
      std::ranges::equal(document.pictures, scaled, {}, &Picture::mimeType, &Picture::mimeType);
  document.pictures = scaled;
  if (!keepsTypes) usePlainImages(document);
}

// The rig's own notices are those of this export so far.
Notices writeFiles(Model& model, Rig rig, Document document, const NamedPose& pose, const Output& output) {
  const Destination& destination = output.destination;
  if (destination.preset && rig.isForeign() && rig.report.body == BodyKind::Humanoid &&
      !hasNames(rig, destination.style.names))
    rig.warn({"SKELETON_NOT_STANDARD"});
  if (destination.preset == Preset::Godot) suitGodot(document);
  if (!output.scaled.empty()) useScaled(document, output.scaled);
  const std::optional<Budget>& budget = output.budget;
  if (budget && !output.clipsOnly)
    rig.warnAll(reduce(document, {budget->triangles, budget->lods, destination.format == OutputFormat::Fbx},
                       budget->simplify));
  const Authorship authorship = authorshipOf(model, rig, document.json, output.sourceTag);
  stamp(document.json, authorship);
  Document glb = output.clipsOnly ? withoutMeshes(document) : document;
  if (budget && budget->compress) compress(glb, budget->encode);
  writePieces(packGlb(std::move(glb)), OutputFormat::Glb, output);
  if (destination.format == OutputFormat::Ply) {
    writePosedSplats(model, rig, pose, output);
  } else if (destination.format != OutputFormat::Glb) {
    document.pictures = output.images;
    document.notices.clear();
    const Notices notices = destination.format == OutputFormat::Fbx
                                ? writeAsFbx(std::move(document), rig, authorship, output)
                                : writeAsVrm(std::move(document), model, rig, authorship, output);
    rig.warnAll(notices);
  }
  return std::move(rig.report.notices);
}

}  // namespace

TextureList listTextures(const Model& model) {
  const Document& document = model.asset().document;
  TextureList list{document.pictures, {}, listMapBakes(document.json)};
  const auto addIndex = [](std::vector<int>& indices, const Json& index) {
    if (index.is_number()) indices.push_back(static_cast<int>(std::clamp(index.get<double>(), -1.0, 1e9)));
  };
  for (const Json& texture : items(document.json, "textures")) {
    std::vector<int>& images = list.textures.emplace_back();
    addIndex(images, member(texture, "source"));
    for (const Json& extension : member(texture, "extensions")) addIndex(images, member(extension, "source"));
  }
  return list;
}

Notices exportRig(Model& model, Rig rig, Contents contents, const Output& output, bool adapts) {
  Notices notices;
  if (adapts && needsAdapting(rig, output.destination))
    notices = adapt(model, rig, contents, output.destination);
  if (output.destination.format == OutputFormat::Vrm) contents.pose.reset();  // a VRM rests in a T
  const NamedPose pose = contents.pose.value_or(NamedPose());
  Document document = riggedDocument(model, rig, std::move(contents));
  rig.report.notices = std::move(notices);
  return writeFiles(model, std::move(rig), std::move(document), pose, output);
}

Notices exportWithClips(Model& model, Rig rig, std::vector<Clip> clips, std::optional<NamedPose> pose,
                        const Output& output) {
  if (pose || output.clipsOnly || needsAdapting(rig, output.destination)) {
    std::vector<Clip> all;
    if (!output.clipsOnly) all = readSkeletonClips(model.asset(), model.ownSkin());
    std::erase_if(all, [&](const Clip& old) { return std::ranges::count(clips, old.name, &Clip::name) > 0; });
    for (Clip& clip : clips) all.push_back(std::move(clip));
    return exportRig(model, std::move(rig), {std::move(all), std::move(pose), std::nullopt}, output, true);
  }
  for (Clip& clip : clips) clip = normalised(std::move(clip));
  Document document = withClips(model.asset(), model.ownSkin(), std::move(clips));
  rig.report.notices.clear();
  return writeFiles(model, std::move(rig), std::move(document), {}, output);
}

}  // namespace marrow
