#include "fuzz/seeds.h"

#include "formats/fbx/write.h"
#include "formats/samples.h"

namespace marrow::fuzz {
namespace {

using samples::packed;

constexpr const char* kObj = R"(mtllib a.mtl b.mtl
v 0 0 0
v 2 0 0 255 0 0 128
v 2 2 0
v 1 0,5 1e-1
v 0 2 0 1
vt nan 1
vn 0 0 0
o Arrow
g tip \
 top
usemtl metal
f 1//1 2//1 3//1 4//1 5//1 # concave
usemtl other
f 1/1 2/9 +3
p 1 2
surf 0 1
)";

constexpr const char* kMtl = R"(newmtl metal
Pm 1
Pr 0.5
Ns 10
Tr 0.5
Ke 1
map_Kd -o 1 1 -mm 0 1 -type cube "a.png"
map_d a.png
map_Ks b.png
disp c.tif
newmtl other
map_Pr a.png
map_Ke b.png
norm c.png
)";

constexpr const char* kStrips = R"(ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
property float nx
property float ny
property float nz
property float s
property float t
element tristrips 1
property list int int vertex_indices
element face 1
property list uchar uint vertex_index
property float r
property float g
property float b
property ushort alpha
property int texnumber
end_header
0 0 0 0 0 1 0 0
1 0 0 0 0 1 1 0
0 1 0 0 0 0 0 1
1 1 0 0 0 1 1 1
8 0 1 2 3 -1 0 1 2
3 0 1 2 1 0.5 0 9 0
)";

constexpr const char* kBvh = R"(HIERARCHY
ROOT Hips {
OFFSET 0 1 0
CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
JOINT LeftUpLeg {
OFFSET 0.2 0 0
CHANNELS 3 Zrotation Xrotation Yrotation
End Site { OFFSET 0 -1 0 }
}
JOINT Bip01 R Thigh
{
OFFSET -0.2 0 0
CHANNELS 2 Xrotation Xscale
End Site { OFFSET 0 -1 0 }
}
}
MOTION
Frames: 2
Frame Time: 0.04
0 1 0 0 0 0 0 0 0 0 1
0 1 0.1 5 0 0 0 30 0 -30 1
)";

constexpr const char* kFbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
FBXVersion: 7400
Creator: "Blender"
}
GlobalSettings: { Properties70: {
P: "UpAxis", "int", "", "",2
P: "FrontAxis", "int", "", "",1
P: "UnitScaleFactor", "double", "", "",1
} }
Objects: {
Model: 1, "Model::Hips", "LimbNode" { Properties70: {
P: "Lcl Scaling", "Lcl Scaling", "", "A",2,2,2
P: "PreRotation", "Vector3D", "", "",0,90,0
} }
Model: 2, "Model::Spine", "LimbNode" { Properties70: {
P: "Lcl Translation", "Lcl Translation", "", "A",0,1,0
P: "InheritType", "enum", "", "",2
} }
Model: 3, "Model::Body", "Mesh" { Properties70: {
P: "GeometricScaling", "Vector3D", "", "",-1,1,1
} }
NodeAttribute: 4, "NodeAttribute::", "LimbNode" { TypeFlags: "Skeleton" }
Geometry: 5, "Geometry::", "Mesh" {
Vertices: *12 { a: 0,0,0,1,0,0,1,1,0,0,1,0 }
PolygonVertexIndex: *7 { a: 0,1,2,-4,0,2,-2 }
LayerElementNormal: 0 { MappingInformationType: "AllSame" ReferenceInformationType: "Direct" Normals: *3 { a: 0,0,1 } }
LayerElementUV: 0 { Name: "a" MappingInformationType: "ByVertice" ReferenceInformationType: "Direct" UV: *8 { a: 0,0,1,0,1,1,0,1 } }
LayerElementUV: 1 { Name: "b" MappingInformationType: "ByPolygon" ReferenceInformationType: "IndexToDirect" UV: *2 { a: 0,1 } UVIndex: *2 { a: 0,0 } }
LayerElementColor: 0 { MappingInformationType: "AllSame" ReferenceInformationType: "Direct" Colors: *4 { a: 1,0,0,1 } }
LayerElementMaterial: 0 { MappingInformationType: "ByPolygon" ReferenceInformationType: "IndexToDirect" Materials: *2 { a: 0,1 } }
}
Deformer: 6, "Deformer::", "Skin" { }
Deformer: 7, "SubDeformer::", "Cluster" {
Indexes: *3 { a: 0,1,2 }
Weights: *3 { a: 1,0.5,0.25 }
Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,1,0,1 }
}
Deformer: 8, "Deformer::", "BlendShape" { }
Deformer: 9, "SubDeformer::smile", "BlendShapeChannel" { DeformPercent: 50 FullWeights: *1 { a: 100 } }
Geometry: 10, "Geometry::smile", "Shape" { Indexes: *1 { a: 2 } Vertices: *3 { a: 0,0,1 } }
Material: 11, "Material::skin", "" { ShadingModel: "phong" Properties70: {
P: "DiffuseColor", "Color", "", "A",1,0.5,0
P: "Opacity", "double", "", "",0.5
} }
Texture: 12, "Texture::", "" { RelativeFilename: "a.png" Properties70: {
P: "UVSet", "KString", "", "", "b"
P: "Scaling", "Vector", "", "A",2,2,1
} }
Video: 13, "Video::", "Clip" { RelativeFilename: "a.png" Content: , "AAAA" }
AnimationStack: 14, "AnimStack::walk", "" { }
AnimationLayer: 15, "AnimLayer::", "" { }
AnimationCurveNode: 16, "AnimCurveNode::", "" { }
AnimationCurveNode: 17, "AnimCurveNode::", "" { }
AnimationCurve: 18, "AnimCurve::", "" {
KeyTime: *2 { a: 0,4618615800 }
KeyValueFloat: *2 { a: 0,30 }
KeyAttrFlags: *1 { a: 4 }
KeyAttrDataFloat: *4 { a: 0,0,0,0 }
KeyAttrRefCount: *1 { a: 2 }
}
Model: 19, "Model::Copy", "Mesh" { }
}
Connections: {
C: "OO",1,0
C: "OO",2,1
C: "OO",3,0
C: "OO",4,1
C: "OO",5,3
C: "OO",6,5
C: "OO",7,6
C: "OO",2,7
C: "OO",8,5
C: "OO",9,8
C: "OO",10,9
C: "OO",11,3
C: "OP",12,11, "DiffuseColor"
C: "OP",12,11, "ReflectionFactor"
C: "OO",13,12
C: "OO",15,14
C: "OO",16,15
C: "OO",17,15
C: "OP",16,2, "Lcl Rotation"
C: "OP",17,9, "DeformPercent"
C: "OP",18,16, "d|X"
C: "OP",18,17, "d|DeformPercent"
C: "OO",19,2
C: "OO",5,19
}
)";

std::string properties(const std::string& type, const std::string& stem,
                       std::initializer_list<const char*> endings) {
  std::string lines;
  for (const char* ending : endings)
    lines.append("property ").append(type + ' ').append(stem + ending + '\n');
  return lines;
}

std::string restOfDegreeOne(const std::string& type) {
  return properties(type, "f_rest_", {"0", "1", "2", "3", "4", "5", "6", "7", "8"});
}

std::string splatPly(const std::string& format, const std::string& body) {
  return "ply\nformat " + format + " 1.0\nelement vertex 2\n" +
         properties("float", "",
                    {"x", "y", "z", "opacity", "rot_0", "rot_1", "rot_2", "rot_3", "scale_0", "scale_1",
                     "scale_2", "f_dc_0", "f_dc_1", "f_dc_2"}) +
         restOfDegreeOne("float") + "end_header\n" + body;
}

std::string compressedSplatPly() {
  const std::initializer_list<const char*> bounds{"x",       "y", "z", "scale_x", "scale_y",
                                                  "scale_z", "r", "g", "b"};
  return "ply\nformat binary_little_endian 1.0\nelement chunk 1\n" + properties("float", "min_", bounds) +
         properties("float", "max_", bounds) + "element vertex 2\n" +
         properties("uint", "packed_", {"position", "rotation", "scale", "color"}) + "element sh 2\n" +
         restOfDegreeOne("uchar") + "end_header\n" + std::string(122, '>');
}

std::string binaryFbx() {
  Notices notices;
  const Glb file = writeFbx(smallRig(), {}, notices);
  std::string bytes(file.size, 0);
  for (const Glb::Piece& piece : file.pieces) std::ranges::copy(*piece.bytes, &bytes[piece.offset]);
  return bytes;
}

}  // namespace

std::vector<std::string_view> split(std::string_view input) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; (end = input.find(kBetween)) != std::string_view::npos;) {
    pieces.push_back(input.substr(0, end));
    input.remove_prefix(end + kBetween.size());
  }
  pieces.push_back(input);
  return pieces;
}

std::vector<std::string> objSeeds() {
  const std::string between(kBetween);
  return {samples::obj() + between + samples::mtl(), kObj + between + kMtl};
}

std::vector<std::string> stlSeeds() {
  return {samples::asciiStl(), samples::binaryStl(), samples::binaryStl().replace(10, 6, "COLOR=")};
}

std::vector<std::string> plySeeds() {
  std::string words;
  for (int word = 0; word < 46; ++word) words += "0." + std::to_string(word) + ' ';
  return {samples::asciiPly(),       samples::binaryPly(true),
          samples::binaryPly(false), kStrips,
          splatPly("ascii", words),  splatPly("binary_little_endian", std::string(184, '>')),
          compressedSplatPly()};
}

std::vector<std::string> splatSeeds() {
  std::vector seeds{packed<float>({0, 1, 2, 1, 1, 1}) + packed<uint8_t>({9, 9, 9, 200, 255, 128, 128, 128})};
  for (const uint32_t version : {1, 2, 3})
    seeds.push_back("NGSP" + packed({version, 2U}) + packed<uint8_t>({1, 12, 0, 0}) + std::string(60, '2'));
  return seeds;
}

std::vector<std::string> bvhSeeds() {
  return {kBvh};
}

std::vector<std::string> fbxSeeds() {
  return {kFbx, binaryFbx()};
}

}  // namespace marrow::fuzz
