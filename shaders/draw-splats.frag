varying vec4 colour;
varying vec2 deviations;

void main() {
  float square = dot(deviations, deviations);
  float alpha = colour.a * exp(-square / 2.0);
  if (square > 9.0 || alpha < LEAST_ALPHA) discard;
  gl_FragColor = vec4(colour.rgb, alpha);
  #ifndef IS_LINEAR
  gl_FragColor = sRGBTransferEOTF(gl_FragColor);
  #endif
  #include <colorspace_fragment>
}
