// Chooses the program to run. Whatever rules it out is thrown as a sentence.
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

export interface Search {
  /** The value of cujit-tidy.path. */
  setting: string;
  bundled: string;
  /** What a relative path starts from. */
  base: string;
  /** Folders whose programs must not run. */
  untrusted: string[];
}

export function findProgram(search: Search): string {
  const { setting, bundled, base, untrusted } = search;
  if (!setting && fs.existsSync(bundled)) {
    // Some ways of copying an extension drop the modes of its files.
    if (!isProgram(bundled)) fs.chmodSync(bundled, 0o755);
    return bundled;
  }

  const name = setting.replace(/^~(?=\/)/, () => os.homedir()) || "cujit-tidy";
  const isPath = name.includes("/");
  const folders = isPath ? [""] : (process.env.PATH ?? "").split(path.delimiter);
  const candidates = folders.map((folder) => path.resolve(base, folder, name));
  const programs = candidates.filter(isProgram);
  const allowed = programs.find(
    (program) => !untrusted.some((folder) => holds(folder, program)),
  );
  if (allowed) return allowed;

  if (programs[0]) {
    throw new Error(`${programs[0]} is in a workspace that is not trusted.`);
  }
  const unfit = candidates.find((file) => fs.existsSync(file));
  if (unfit) throw new Error(`${unfit} is not an executable file.`);
  throw new Error(
    isPath
      ? `${path.resolve(base, name)} does not exist.`
      : `'${name}' is not on the PATH.`,
  );
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** A link counts both ways: one in the folder may name any program at all. */
function holds(folder: string, file: string): boolean {
  if (!fs.existsSync(folder)) return false;
  const inside = path.join(fs.realpathSync(folder), path.sep);
  for (let step = file; step !== path.dirname(step); step = path.dirname(step)) {
    if (path.join(fs.realpathSync(step), path.sep).startsWith(inside)) return true;
  }
  return false;
}
