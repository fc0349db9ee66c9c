// Projects each posed Gaussian to an ellipse on the screen (Zwicker et al. 2001), and colours it by its
// spherical harmonics. Three.js supplies the matrices, and `position`: a corner of a square, from -1 to 1.

uniform highp usampler2D order; // far to near
uniform highp sampler2D posed; // three texels a splat: Posed in skin-splats.wgsl
uniform highp sampler2DArray colours; // base colour and opacity, then a layer for each harmonic
uniform sampler2D tints;
uniform bool isTinted;
uniform vec2 viewport; // in pixels

varying vec4 colour;
varying vec2 deviations;

const float BLUR = 0.3; // in square pixels; training assumes it
const float FAINTEST = 1.0 / 255.0;

ivec2 texelOf(int splat) {
  return ivec2(splat % ROW, splat / ROW);
}

vec3 sheen(ivec2 texel, vec3 d) {
  float across = d.x * d.x - d.y * d.y;
  float polar = 5.0 * d.z * d.z;
  float basis[15] = float[](
    -0.48860251 * d.y, 0.48860251 * d.z, -0.48860251 * d.x,
    1.09254843 * d.x * d.y, -1.09254843 * d.y * d.z, 0.31539157 * (3.0 * d.z * d.z - 1.0),
    -1.09254843 * d.x * d.z, 0.54627422 * across,
    -0.59004359 * d.y * (3.0 * d.x * d.x - d.y * d.y), 2.89061144 * d.x * d.y * d.z,
    -0.45704580 * d.y * (polar - 1.0), 0.37317633 * d.z * (polar - 3.0), -0.45704580 * d.x * (polar - 1.0),
    1.44530572 * d.z * across, -0.59004359 * d.x * (d.x * d.x - 3.0 * d.y * d.y)
  );
  vec3 sum = vec3(0.0);
  for (int layer = 1; layer < LAYERS; layer++) {
    sum += basis[layer - 1] * texelFetch(colours, ivec3(texel, layer), 0).rgb;
  }
  return sum;
}

void main() {
  // Each instance is a batch of squares, numbered by `position.z`.
  int place = gl_InstanceID * BATCH + int(position.z);
  gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
  if (place >= COUNT) return;
  ivec2 texel = texelOf(int(texelFetch(order, texelOf(place), 0).r));
  ivec2 first = ivec2(3 * texel.x, texel.y);
  vec4 a = texelFetch(posed, first, 0);
  vec4 b = texelFetch(posed, first + ivec2(1, 0), 0);
  vec4 c = texelFetch(posed, first + ivec2(2, 0), 0);
  colour = texelFetch(colours, ivec3(texel, 0), 0);

  mat4 toClip = projectionMatrix * modelViewMatrix;
  vec4 clip = toClip * vec4(a.xyz, 1.0);
  vec2 centre = clip.xy / clip.w;
  // Far outside the view, the linear projection would smear a splat across it.
  if (clip.w <= 0.0 || any(greaterThan(abs(centre), vec2(1.4))) || colour.a < FAINTEST) return;

  mat4 rows = transpose(toClip);
  vec3 right = (rows[0].xyz - centre.x * rows[3].xyz) * viewport.x / (2.0 * clip.w);
  vec3 up = (rows[1].xyz - centre.y * rows[3].xyz) * viewport.y / (2.0 * clip.w);
  mat3 covariance = mat3(a.w, b.x, b.y, b.x, b.z, b.w, b.y, b.w, c.x);
  float xx = dot(right, covariance * right) + BLUR;
  float xy = dot(right, covariance * up);
  float yy = dot(up, covariance * up) + BLUR;

  float lean = length(vec2((xx - yy) / 2.0, xy));
  vec2 lengths = sqrt(max((xx + yy) / 2.0 + vec2(lean, -lean), BLUR));
  float angle = lean > 0.0 ? atan(2.0 * xy, xx - yy) / 2.0 : 0.0;
  vec2 major = vec2(cos(angle), sin(angle));
  // A faint splat fades out before the usual three deviations.
  deviations = position.xy * min(3.0, sqrt(2.0 * log(colour.a / FAINTEST)));
  vec2 pixels = mat2(major, -major.y, major.x) * (deviations * lengths);
  gl_Position = vec4(clip.xy + 2.0 * clip.w * pixels / viewport, clip.zw);

  if (LAYERS > 1) colour.rgb += sheen(texel, normalize(c.yzw));
  colour.rgb = clamp(colour.rgb, 0.0, 1.0);
  // Splats are unlit, so only their own brightness can show the form under a tint.
  if (isTinted) colour.rgb = texelFetch(tints, texel, 0).rgb * (0.55 + 0.45 * sqrt(dot(colour.rgb, vec3(1.0 / 3.0))));
}
