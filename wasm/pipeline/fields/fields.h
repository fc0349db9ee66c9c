#pragma once

#include <string_view>

#include "animation/footing.h"
#include "asset/skeleton_file.h"
#include "pipeline/animating.h"
#include "pipeline/editing.h"
#include "pipeline/evidence.h"
#include "pipeline/exporting.h"
#include "pipeline/revising.h"
#include "rig/joint_edits.h"

// One list of fields for each type that leaves the core, under the names that hosts and saved work know.
// Conversions to JavaScript and JSON, and the TypeScript declarations, are all made from these lists.
//
// `type.field` names a member; a std::optional may be absent. `type.optional` names one that may be absent
// too, and is left out when it is empty or has the value given. A member that is absent keeps its default.
namespace marrow {

// The names of an enumeration's values, in order.
using Names = std::vector<std::string_view>;

// clang-format off
inline Names namesOf(Axis /*any*/) { return {"+x", "-x", "+y", "-y", "+z", "-z"}; }
inline Names namesOf(Backend /*any*/) { return {"geometric", "webgpu", "wasm", "native"}; }
inline Names namesOf(BodyKind /*any*/) { return {"humanoid", "creature"}; }
inline Names namesOf(Build /*any*/) {
  return {"humanoid", "biped", "quadruped", "sprawler", "multiped", "serpent", "legless"};
}
inline Names namesOf(ClipOrigin /*any*/) { return {"built-in", "fitted"}; }
inline Names namesOf(DeclaredPart::Kind /*any*/) { return {"limb", "prop", "cloth", "rigid", "scenery"}; }
inline Names namesOf(Doubt /*any*/) { return {kDoubtNames.begin(), kDoubtNames.end()}; }
inline Names namesOf(Handwork /*any*/) { return {"rig", "corrections", "clips", "additions"}; }
inline Names namesOf(MapRecipe /*any*/) { return {"finish", "opacity", "bump"}; }
inline Names namesOf(InputFormat /*any*/) {
  return {"gltf", "fbx", "obj", "ply", "stl", "splat", "spz", "bvh", "arrays"};
}
inline Names namesOf(JointEdit::Kind /*any*/) { return {"move", "add", "delete", "rename", "reparent", "limb"}; }
inline Names namesOf(Method /*any*/) { return {"auto", "geometric", "tokens"}; }
inline Names namesOf(NameStyle /*any*/) { return {"mixamo", "unreal", "vrm", "godot", "blender"}; }
inline Names namesOf(Origin /*any*/) { return {"fitted", "file", "standard-file", "saved-work"}; }
inline Names namesOf(OutputFormat /*any*/) { return {"glb", "fbx", "vrm", "ply"}; }
inline Names namesOf(Plan /*any*/) {
 return {"biped", "winged-biped", "quadruped", "winged-quadruped", "centaur", "hexapod", "octopod", "legless"};
}
inline Names namesOf(Preset /*any*/) { return {"unity", "unreal", "godot", "blender", "web"}; }
inline Names namesOf(Rest /*any*/) { return {"keep", "t", "a", "stand"}; }
inline Names namesOf(Revision::Keep /*any*/) { return {"parts", "body", "joints", "weights"}; }
inline Names namesOf(SceneryChoice /*any*/) { return {"keep", "drop"}; }
inline Names namesOf(Separate /*any*/) { return {"auto", "on", "off"}; }
inline Names namesOf(Side /*any*/) { return {nameOf(Side::Centre), nameOf(Side::Left), nameOf(Side::Right)}; }
inline Names namesOf(Stage /*any*/) { return {"solid", "skeleton", "skin", "fit"}; }
inline Names namesOf(Touch::Kind /*any*/) { return {"pin", "paint", "smooth"}; }
// clang-format on

inline Names namesOf(LimbKind /*any*/) {
  Names names;
  for (int kind = 0; kind <= static_cast<int>(LimbKind::Other); ++kind)
    names.emplace_back(nameOf(static_cast<LimbKind>(kind)));
  return names;
}

// Each `describe` returns the type's name in TypeScript.

// The rig.

const char* describe(Joint& it, auto& type) {
  type.field("name", it.name).field("parent", it.parent).field("position", it.position);
  type.field("rotation", it.rotation).field("deforms", it.deforms);
  type.optional("role", it.role, -1);
  return "Joint";
}

const char* describe(Weights& it, auto& type) {
  type.field("influences", it.influences).field("skinIndices", it.joints).field("skinWeights", it.amounts);
  return "Weights";
}

const char* describe(Move& it, auto& type) {
  describe(it.weights, type);
  type.field("pose", it.pose).field("placement", it.placement.matrix());
  return "Move";
}

const char* describe(MeshChanges& it, auto& type) {
  type.field("sources", it.sources)
      .field("donors", it.donors)
      .field("shifts", it.shifts)
      .field("normals", it.normals);
  type.field("triangles", it.triangles).field("triangleSources", it.triangleSources);
  type.field("replaced", it.replaced).field("dropped", it.dropped);
  return "MeshChanges";
}

const char* describe(Twist& it, auto& type) {
  type.field("joint", it.joint).field("source", it.source).field("share", it.share);
  type.optional("axis", it.axis, Vec3(Vec3::UnitY()));
  return "Twist";
}

const char* describe(Notice& it, auto& type) {
  type.field("code", it.code).field("joints", it.joints).field("values", it.values);
  return "Notice";
}

const char* describe(Flaw& it, auto& type) {
  type.field("notice", it.notice).field("centre", it.centre).field("radius", it.radius);
  return "Flaw";
}

const char* describe(RigLimb& it, auto& type) {
  type.field("kind", it.kind).field("side", it.side).field("twin", it.twin);
  type.field("joints", it.joints).field("middle", it.middle).field("end", it.end);
  return "Limb";
}

const char* describe(Trunk& it, auto& type) {
  type.field("hips", it.hips).field("spine", it.spine).field("rear", it.rear);
  type.field("neck", it.neck).field("head", it.head).field("jaw", it.jaw);
  return "Trunk";
}

const char* describe(NamedTouch& it, auto& type) {
  type.field("kind", it.kind)
      .optional("joint", it.joint)
      .field("point", it.point)
      .optional("points", it.points);
  type.optional("vertices", it.vertices);
  type.field("radius", it.radius).field("strength", it.strength).field("through", it.through);
  type.field("mirror", it.mirror);
  return "Touch";
}

const char* describe(DeclaredPart& it, auto& type) {
  type.field("kind", it.kind).optional("joint", it.joint).field("vertices", it.vertices);
  return "Part";
}

const char* describe(NamedCorrective& it, auto& type) {
  type.field("name", it.name).field("joint", it.joint).field("turn", it.rotation);
  type.field("vertices", it.vertices).field("shifts", it.shifts);
  return "Corrective";
}

const char* describe(Report& it, auto& type) {
  type.field("body", it.body).field("plan", it.plan).field("up", it.up).field("front", it.front);
  type.field("joints", it.joints).field("confidence", it.confidence).field("notices", it.notices);
  type.field("backend", it.backend).field("seconds", it.seconds);
  return "Report";
}

const char* describe(Socket& it, auto& type) {
  type.field("name", it.name).field("joint", it.joint).field("local", it.local);
  return "Socket";
}

const char* describe(RigReading& it, auto& type) {
  type.field("body", it.body).field("up", it.up).field("front", it.front).field("plan", it.plan);
  type.field("stance", it.bodyFrame).field("joints", it.joints);
  return "Reading";
}

const char* describe(Rig& it, auto& type) {
  type.field("joints", it.joints);
  describe(it.weights, type);
  type.optional("positions", it.positions).field("twists", it.twists).field("flaws", it.flaws);
  type.field("cuts", it.cuts).field("meshChanges", it.meshChanges);
  type.field("alternatives", it.alternatives).field("limbs", it.limbs).field("trunk", it.trunk);
  type.optional("readings", it.readings).optional("parts", it.parts);
  type.field("touches", it.touches).field("correctives", it.correctives).field("report", it.report);
  type.group("basis", [&](auto& basis) {
    basis.field("origin", it.origin)
        .field("edited", it.isEdited)
        .field("for", it.preset)
        .field("move", it.move);
    basis.field("armature", it.armature).field("stance", it.bodyFrame).field("confidence", it.confidence);
    basis.optional("givenWeights", it.hasGivenWeights).optional("corrected", it.isCorrected);
    basis.optional("sized", it.isSized);
    basis.field("doubt", it.doubt).optional("clips", it.borrowedClips).optional("sockets", it.sockets);
  });
  return "Rig";
}

// Options.

const char* describe(RigStyle& it, auto& type) {
  type.field("names", it.names).field("rest", it.rest).field("twist", it.twist).field("upright", it.upright);
  return "RigStyle";
}

const char* describe(Destination& it, auto& type) {
  type.field("preset", it.preset).field("format", it.format).field("style", it.style).field("root", it.root);
  type.field("isZUp", it.isZUp).field("inCentimetres", it.inCentimetres);
  return "Destination";
}

const char* describe(RigSettings& it, auto& type) {
  type.field("method", it.method).field("body", it.body).field("up", it.up).field("front", it.front);
  type.field("plan", it.plan);
  type.field("fingers", it.fingers).field("influences", it.influences).field("seed", it.seed);
  type.field("detail", it.detail).field("correctives", it.correctives).field("height", it.height);
  type.field("separate", it.separate).field("scenery", it.scenery).field("sockets", it.sockets);
  describe(it.style, type);
  type.field("destination", it.destination);
  return "RigSettings";
}

// Networks.

const char* describe(Tensor& it, auto& type) {
  type.field("shape", it.shape).field("values", it.values);
  return "Tensor";
}

const char* describe(InferenceRequest& it, auto& type) {
  type.field("model", it.model).field("inputs", it.inputs);
  return "InferenceRequest";
}

const char* describe(InferenceResult& it, auto& type) {
  type.optional("outputs", it.outputs).optional("backend", it.backend, Backend::Native);
  type.field("failure", it.failure).field("notices", it.notices);
  return "InferenceResult";
}

// Reading.

const char* describe(Picture& it, auto& type) {
  type.field("id", it.id).field("size", it.size).field("mimeType", it.mimeType);
  return "Picture";
}

const char* describe(DecodedAccessor& it, auto& type) {
  type.field("mesh", it.mesh).field("primitive", it.primitive).field("attribute", it.attribute);
  type.field("count", it.count).field("bytes", it.bytes);
  return "DecodedAccessor";
}

const char* describe(HostFiles& it, auto& type) {
  type.field("library", it.library)
      .field("picture", it.picture)
      .field("embed", it.embed)
      .field("derive", it.derive);
  return "HostFiles";
}

const char* describe(ModelFile& it, auto& type) {
  type.field("format", it.format).optional("name", it.name).optional("bytes", it.bytes);
  type.optional("json", it.gltf.json).optional("views", it.gltf.views).optional("pictures", it.gltf.pictures);
  type.optional("decoded", it.gltf.decoded)
      .optional("positions", it.positions)
      .optional("indices", it.indices)
      .optional("uvs", it.uvs);
  type.optional("sideFiles", it.sideFiles).field("character", it.character);
  return "ModelFile";
}

const char* describe(BlendShape& it, auto& type) {
  type.field("name", it.name).field("weight", it.weight);
  return "BlendShape";
}

const char* describe(ModelSummary& it, auto& type) {
  type.field("vertexCount", it.vertexCount).field("triangleCount", it.triangleCount);
  type.field("hasSkeleton", it.hasSkeleton).field("hasSavedWork", it.hasSavedWork).field("shapes", it.shapes);
  type.field("jointNames", it.jointNames)
      .field("characterCount", it.characterCount)
      .field("character", it.character);
  return "ModelSummary";
}

const char* describe(MeshArrays& it, auto& type) {
  type.field("positions", it.positions).field("indices", it.indices);
  return "MeshArrays";
}

const char* describe(SkeletonFile& it, auto& type) {
  type.field("joints", it.skeleton).field("armature", it.armature);
  return "SkeletonFile";
}

// Editing, posing and clips.

const char* describe(JointEdit& it, auto& type) {
  type.field("kind", it.kind).optional("joint", it.joint).optional("parent", it.parent);
  type.optional("child", it.child).optional("name", it.name).optional("position", it.position);
  type.optional("mirror", it.mirrors).field("centre", it.centres).field("view", it.view);
  type.optional("children", it.takesChildren).optional("tip", it.isTip);
  type.optional("limb", it.limb).optional("end", it.end);
  return "JointEdit";
}

const char* describe(SurfacePick& it, auto& type) {
  type.field("points", it.points)
      .field("radius", it.radius)
      .optional("selected", it.selected)
      .optional("shrink", it.shrink);
  return "SurfacePick";
}

const char* describe(Revision& it, auto& type) {
  type.field("keep", it.keep).optional("parts", it.parts).optional("markers", it.markers);
  return "Revision";
}

const char* describe(Performance& it, auto& type) {
  type.field("clips", it.clips).field("poses", it.poses);
  return "Performance";
}

const char* describe(NamedPose& it, auto& type) {
  type.field("rotations", it.rotations).field("offset", it.offset).optional("shapes", it.shapes);
  return "Pose";
}

const char* describe(ReachOptions& it, auto& type) {
  type.field("pole", it.pole)
      .optional("plantFeet", it.plantsFeet, true)
      .optional("limits", it.isLimited, true);
  return "ReachOptions";
}

const char* describe(Clip& it, auto& type) {
  type.field("name", it.name).field("times", it.times).field("rotations", it.rotations);
  type.optional("offsets", it.offsets).optional("shapes", it.shapes).field("loops", it.loops);
  type.optional("shifts", it.shifts).optional("scales", it.scales).field("origin", it.origin);
  type.optional("contacts", it.contacts).field("speed", it.speed);
  return "Clip";
}

const char* describe(MotionOptions& it, auto& type) {
  type.field("rootMotion", it.rootMotion).field("armSpacing", it.armSpacing).optional("clipMap", it.clipMap);
  type.field("speed", it.speed).field("mirror", it.mirror);
  return "MotionOptions";
}

const char* describe(Physique& it, auto& type) {
  type.field("build", it.build).field("legPairs", it.legPairs).field("backBones", it.backBones);
  type.field("hasWings", it.hasWings).field("hasTail", it.hasTail).field("hasTentacles", it.hasTentacles);
  type.field("isStraight", it.isStraight).field("leftHolds", it.leftHolds).field("rightHolds", it.rightHolds);
  type.field("length", it.length).field("wing", it.wing).field("tempo", it.tempo).field("heft", it.heft);
  return "Physique";
}

const char* describe(Gait& it, auto& type) {
  type.field("stride", it.stride).field("duty", it.duty).field("lift", it.lift).field("peak", it.peak);
  type.field("toeOff", it.toeOff).field("curl", it.curl).field("heelStrike", it.heelStrike);
  type.field("heading", it.heading).field("facing", it.facing).field("narrowing", it.narrowing);
  type.field("ahead", it.ahead).field("sideLag", it.sideLag).field("rankLag", it.rankLag);
  return "Gait";
}

const char* describe(Routine& it, auto& type) {
  type.field("name", it.name).field("times", it.times).field("tracks", it.tracks);
  type.field("gait", it.gait).field("loops", it.loops);
  return "Routine";
}

const char* describe(PoseKey& it, auto& type) {
  type.field("time", it.time).field("pose", it.pose);
  return "PoseKey";
}

const char* describe(RetargetedClips& it, auto& type) {
  type.field("clips", it.clips).field("unmapped", it.unmapped).field("notices", it.notices);
  type.field("bones", it.bones).field("clipMap", it.clipMap);
  return "RetargetedClips";
}

// Writing.

const char* describe(Contents& it, auto& type) {
  type.field("clips", it.clips).field("pose", it.pose).field("notes", it.notes);
  type.optional("numbered", it.numbersVertices);
  return "Contents";
}

const char* describe(SavedWork& it, auto& type) {
  type.field("rig", it.rig);
  describe(it.contents, type);
  return "SavedWork";
}

const char* describe(Authorship& it, auto& type) {
  type.field("isMarrows", it.isMarrows).field("handwork", it.handwork).field("sourceTag", it.sourceTag);
  return "Authorship";
}

const char* describe(FilePiece& it, auto& type) {
  type.field("format", it.format).field("fileSize", it.fileSize).field("offset", it.offset);
  type.field("bytes", it.bytes).field("picture", it.picture);
  return "FilePiece";
}

const char* describe(TextureList& it, auto& type) {
  type.field("images", it.images).field("textures", it.textures).field("bakes", it.bakes);
  return "TextureList";
}

const char* describe(MapBake& it, auto& type) {
  type.field("texture", it.texture).field("channel", it.channel).field("factor", it.factor);
  type.field("seeksAlpha", it.seeksAlpha);
  return "MapBake";
}

const char* describe(BakedMap& it, auto& type) {
  type.field("picture", it.picture).field("hasAlpha", it.hasAlpha);
  return "BakedMap";
}

const char* describe(SimplifierInput& it, auto& type) {
  type.field("positions", it.positions).field("features", it.features).field("seams", it.seams);
  type.field("indices", it.indices).field("triangles", it.triangles);
  return "SimplifierInput";
}

const char* describe(EncoderInput& it, auto& type) {
  type.field("bytes", it.bytes).field("stride", it.stride).field("mode", it.mode);
  return "EncoderInput";
}

const char* describe(Budget& it, auto& type) {
  type.field("triangles", it.triangles).optional("lods", it.lods).optional("compress", it.compress);
  type.field("simplify", it.simplify).field("encode", it.encode);
  return "Budget";
}

const char* describe(Output& it, auto& type) {
  type.field("destination", it.destination).field("write", it.write).optional("images", it.images);
  type.optional("baked", it.baked).optional("vrmMeta", it.vrmMeta).field("sourceTag", it.sourceTag);
  type.optional("clipsOnly", it.clipsOnly).optional("scaled", it.scaled).field("budget", it.budget);
  return "Output";
}

// Video and discovery.

const char* describe(Pixels& it, auto& type) {
  type.field("width", it.width).field("height", it.height).field("data", it.data);
  return "Pixels";
}

const char* describe(FrameResult& it, auto& type) {
  type.field("pixels", it.pixels).optional("code", it.code).optional("message", it.message);
  return "FrameResult";
}

const char* describe(VideoSource& it, auto& type) {
  type.field("name", it.name).field("fps", it.fps).field("count", it.count);
  type.field("hasDepth", it.hasDepth).field("read", it.read);
  return "VideoSource";
}

const char* describe(ReferencePicture& it, auto& type) {
  type.field("pixels", it.pixels).field("notices", it.notices);
  return "ReferencePicture";
}

const char* describe(JointSuggestion& it, auto& type) {
  type.field("parent", it.parent).field("child", it.child).field("position", it.position);
  return "JointSuggestion";
}

const char* describe(FollowedVideo& it, auto& type) {
  type.field("clip", it.clip).field("overlay", it.overlay).field("overlap", it.overlap);
  type.field("suggestions", it.suggestions).field("notices", it.notices);
  return "FollowedVideo";
}

const char* describe(MotionEvidence& it, auto& type) {
  type.field("frames", it.frames).field("fps", it.fps).field("videos", it.videos);
  return "MotionEvidence";
}

const char* describe(DiscoveredRig& it, auto& type) {
  type.field("rig", it.rig).field("clips", it.clips);
  return "DiscoveredRig";
}

}  // namespace marrow
