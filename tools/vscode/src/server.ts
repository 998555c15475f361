// One run of the server, which reports its failure once and with the cause.
import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  type LanguageClientOptions,
} from "vscode-languageclient/node";

const START_SECONDS = 60;
const QUOTED_CHARACTERS = 600;

/** The library would show several messages for one failure, none with its cause. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  private readonly child: ChildProcess;
  private readonly client: LanguageClient;
  private readonly deadline: NodeJS.Timeout;
  private started = false;
  private ended = false;

  constructor(
    command: { program: string; args: string[]; cwd: string },
    options: LanguageClientOptions,
    private readonly onFailure: (cause: string, started: boolean) => void,
  ) {
    const { program, args, cwd } = command;
    const child = (this.child = spawn(program, args, { cwd }));
    let stderr = "";
    let refusal = "";
    createInterface(child.stderr).on("line", (line) => {
      options.outputChannel?.appendLine(line);
      stderr = `${stderr} ${line}`.slice(-QUOTED_CHARACTERS);
    });
    child.on("error", (error) => {
      this.fail(`${program} could not be run: ${error.message}`);
    });
    child.on("close", (status, signal) => {
      const how = signal ? `was ended by ${signal}` : `exited with status ${String(status)}`;
      const words = stderr.trim().replace(/^cujit-tidy: (error: )?/, "") || refusal;
      this.fail(words ? `${words} (${program} ${how})` : `${program} ${how}.`);
    });
    this.deadline = setTimeout(() => {
      this.fail(`${program} gave no answer in ${String(START_SECONDS)} seconds.`);
    }, START_SECONDS * 1000);

    const streams = { reader: child.stdout, writer: child.stdin };
    this.client = new QuietClient("cujit-tidy", () => Promise.resolve(streams), {
      ...options,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true }),
      },
    });
    this.client.start().then(
      () => {
        this.started = true;
        clearTimeout(this.deadline);
      },
      (error: unknown) => {
        // The report waits for the exit, when the last words have been read.
        if (child.stdout.readable && child.stdin.writable) refusal = String(error);
        child.stdin.end();
      },
    );
  }

  async stop(): Promise<void> {
    this.ended = true;
    clearTimeout(this.deadline);
    // This rejects if the server is starting, busy or gone.
    await this.client.dispose().catch(() => this.child.kill("SIGKILL"));
  }

  private fail(cause: string): void {
    if (this.ended) return;
    void this.stop();
    this.onFailure(cause, this.started);
  }
}
