// The text of py/inkling/network. Python ships as bytecode, so each file is fetched when it is read.
const loaders = new Map(
  Object.entries(
    import.meta.glob<string>(["../../../py/inkling/network/*.py", "!**/__init__.py"], {
      query: "?raw",
      import: "default",
    }),
  ).map(([path, load]) => [path.slice(path.lastIndexOf("/") + 1), load]),
);

/** Such as "layers.py". */
export const SOURCE_FILES = [...loaders.keys()];

export async function sourceOf(name: string): Promise<string> {
  const load = loaders.get(name);
  if (!load) throw new Error(`The network has no source file ${name}.`);
  return load();
}
