/**
 * The Basis Universal transcoder in Three.js makes its embind glue with `new Function`, which a content
 * security policy forbids. These closures do the same work, as Emscripten's -sDYNAMIC_EXECUTION=0 would.
 * They are text because they use the names in scope where they land.
 */
const GLUE = {
  // Calls C++ from JavaScript. `argTypes` lists the result, `this`, and then the arguments.
  'newFunc(Function,args)(...closureArgs)': `function (...given) {
    const cleanUps = needsDestructorStack ? [] : null;
    const types = argTypes.slice(isClassMethodFunc ? 1 : 2);
    const values = isClassMethodFunc ? [this, ...given] : given;
    const wired = types.map((type, at) => type.toWireType(cleanUps, values[at]));
    const result = cppInvokerFunc(cppTargetFunc, ...wired);
    if (cleanUps) runDestructors(cleanUps);
    else types.forEach((type, at) => type.destructorFunction?.(wired[at]));
    if (returns) return argTypes[0].fromWireType(result);
  }`,
  // Calls JavaScript from C++. Kind 0 is a method, and 1 a constructor.
  'newFunc(Function,params)(...args)': `function (owner, callee, cleanUps, address) {
    const values = types.map((type) => {
      const value = type.readValueFromPointer(address);
      address += type.argPackAdvance;
      return value;
    });
    const result = kind === 1 ? new callee(...values) : callee.call(...(kind === 0 ? [owner] : []), ...values);
    if (!retType.isVoid) return emval_returnValue(retType, cleanUps, result);
  }`,
};

/** Takes the text of `basis_transcoder.js`. */
export function withoutEval(transcoder: string): string {
  return Object.entries(GLUE).reduce((source, [generated, closure]) => {
    if (!source.includes(generated)) throw new Error(`The Basis transcoder no longer holds ${generated}.`);
    return source.replace(generated, () => closure);
  }, transcoder);
}
