import { Color, DoubleSide, type Material, type Mesh, MeshLambertMaterial } from 'three';
import { HEAT, JOINT_COLOURS } from './palette.ts';

const VERTEX_HEAD = `
  uniform float shownJoint;
  uniform bool showsSelection;
  attribute float selected;
  uniform vec3 jointColours[${JOINT_COLOURS.length}];
  varying vec4 paint;
`;

const VERTEX_BODY = `
  paint = vec4(0.0);
  for (int i = 0; i < 4; i++) {
    vec3 colour = jointColours[int(skinIndex[i]) % ${JOINT_COLOURS.length}];
    paint += skinWeight[i] * vec4(colour, skinIndex[i] == shownJoint);
  }
  if (showsSelection) paint.rgb = mix(vec3(0.45), vec3(1.0, 0.2, 0.07), selected);`;

const FRAGMENT_HEAD = `
  uniform bool allJoints;
  uniform vec3 heat[${HEAT.length}];
  varying vec4 paint;
`;

// Lit by a lamp at the eye, not by the scene's lights, so that a colour on the mesh matches the legend.
const FRAGMENT_BODY = `
  vec3 ramp = heat[0];
  for (int i = 1; i < ${HEAT.length}; i++) {
    ramp = mix(ramp, heat[i], clamp(paint.a * ${HEAT.length - 1}.0 - float(i - 1), 0.0, 1.0));
  }
  float lamp = 0.25 + 0.75 * max(dot(normal, normalize(vec3(-0.25, 0.4, 0.9))), 0.0);
  gl_FragColor = vec4((allJoints ? paint.rgb : ramp) * lamp, 1.0);`;

/** Colours a mesh by its skin attributes in the shader, so choosing a joint costs nothing on a large mesh. */
export class WeightPaint {
  readonly #uniforms = {
    shownJoint: { value: -1 },
    allJoints: { value: false },
    showsSelection: { value: false },
    heat: { value: HEAT.map((colour) => new Color(colour)) },
    jointColours: { value: JOINT_COLOURS.map((colour) => new Color(colour)) },
  };
  readonly #smooth = this.#createMaterial(false);
  readonly #faceted = this.#createMaterial(true);

  show(joint: number | 'all' | 'selection' | undefined): void {
    this.#uniforms.showsSelection.value = joint === 'selection';
    this.#uniforms.allJoints.value = typeof joint === 'string';
    this.#uniforms.shownJoint.value = typeof joint === 'number' ? joint : -1;
  }

  materialFor({ geometry }: Mesh): Material {
    return geometry.hasAttribute('normal') ? this.#smooth : this.#faceted;
  }

  #createMaterial(flatShading: boolean): Material {
    const material = new MeshLambertMaterial({ flatShading, side: DoubleSide, toneMapped: false });
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.#uniforms);
      shader.vertexShader = VERTEX_HEAD + shader.vertexShader.replace('#include <color_vertex>', VERTEX_BODY);
      shader.fragmentShader =
        FRAGMENT_HEAD + shader.fragmentShader.replace('#include <opaque_fragment>', FRAGMENT_BODY);
    };
    return material;
  }
}
