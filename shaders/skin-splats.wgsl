// Linear blend skinning of 3D Gaussians. With A the blend of a splat's joint matrices, its centre p becomes
// A p and its covariance C becomes A C A'. wasm/splats/transform.cpp is the reference.

struct Frame {
  eye: vec3f,
  influences: u32, // a splat; even
}

// A covariance is xx, xy, xz, yy, yz, zz.
struct Rest {
  centre: array<f32, 3>,
  covariance: array<f32, 6>,
}

struct Posed {
  centre: array<f32, 3>,
  covariance: array<f32, 6>,
  // From the eye to the splat, turned back to where its harmonics are. Of any length.
  sight: array<f32, 3>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> matrices: array<mat4x4f>;
@group(0) @binding(2) var<storage> rest: array<Rest>;
@group(0) @binding(3) var<storage> joints: array<u32>; // two in each, the first in the low half
@group(0) @binding(4) var<storage> weights: array<f32>;
@group(0) @binding(5) var<storage, read_write> posed: array<Posed>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let splat = id.x;
  if splat >= arrayLength(&rest) {
    return;
  }
  var blend = mat4x4f();
  for (var slot = splat * frame.influences; slot < (splat + 1) * frame.influences; slot++) {
    blend += weights[slot] * matrices[extractBits(joints[slot / 2], 16 * (slot % 2), 16)];
  }
  let linear = mat3x3f(blend[0].xyz, blend[1].xyz, blend[2].xyz);

  let p = rest[splat].centre;
  let c = rest[splat].covariance;
  let centre = linear * vec3f(p[0], p[1], p[2]) + blend[3].xyz;
  let spread = linear * mat3x3f(c[0], c[1], c[2], c[1], c[3], c[4], c[2], c[4], c[5]) * transpose(linear);
  let sight = (centre - frame.eye) * linear;
  posed[splat] = Posed(
    array(centre.x, centre.y, centre.z),
    array(spread[0].x, spread[0].y, spread[0].z, spread[1].y, spread[1].z, spread[2].z),
    array(sight.x, sight.y, sight.z),
  );
}
