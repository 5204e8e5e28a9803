// Passes opencode's events to memvet. `memvet setup` writes this file, and `memvet setup --remove` deletes it.
import { execFile } from "node:child_process";

const [PROGRAM, ...ARGUMENTS] = ["memvet", "hook", "opencode"];
const LIMITS = { timeout: 5000, killSignal: "SIGKILL", windowsHide: true };
// opencode's record of a prompt does not say whether a person typed it, so the plugin adds that.
const ON_SCREEN = /[\\/]tui[\\/]/.test(process.argv[1] ?? "");

// The reply is empty when the program is gone, fails, or takes too long.
const callHook = (payload) =>
  new Promise((resolve) => {
    const child = execFile(PROGRAM, ARGUMENTS, LIMITS, (error, stdout) => resolve(error ? "" : stdout));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  })
    .then((stdout) => JSON.parse(stdout) ?? {})
    .catch(() => ({}));

// An exception in a plugin's handler would end the user's turn.
const quietly = (handler) => async (input, output) => {
  try {
    await handler(input, output);
  } catch {}
};

export const Memvet = async ({ client, directory }) => {
  const sessions = new Map();
  const toast = quietly((message) => client.tui.showToast({ body: { message, variant: "info" } }));

  async function rootOf(id) {
    const parent = (await client.session.get({ path: { id } })).data?.parentID;
    return parent ? rootOf(parent) : id;
  }

  // A resumed session announces itself with no event, so each one starts when it is first used.
  function open(id) {
    if (!sessions.has(id)) {
      const session = { id, root: rootOf(id).catch(() => id), block: "", inTurn: false };
      sessions.set(id, session);
      send(session, { hook_event_name: "SessionStart", source: "startup" });
    }
    return sessions.get(id);
  }

  // A session's calls run one after another, in the order of its events.
  function send(session, fields) {
    session.lastCall = Promise.all([session.root, session.lastCall]).then(async ([root]) => {
      const agent_id = root === session.id ? undefined : session.id;
      const reply = await callHook({ ...fields, session_id: root, agent_id, cwd: directory });
      session.block = reply.block ?? session.block;
      if (reply.notice) toast(reply.notice);
      return reply;
    });
    return session.lastCall;
  }

  function endTurn(session) {
    if (session.inTurn) send(session, { hook_event_name: "Stop" });
    session.inTurn = false;
    return session.lastCall;
  }

  return {
    // A slash command's prompt comes from a file, and can hold a program's output.
    "command.execute.before": quietly(({ sessionID }) => (open(sessionID).expanding = true)),

    "chat.message": quietly(async ({ sessionID }, { message, parts }) => {
      const session = open(sessionID);
      session.inTurn = true;
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (ON_SCREEN && !session.expanding) {
        for (const part of typed) part.metadata = { ...part.metadata, memvet: { typed: true } };
      }
      session.expanding = false;
      const prompt = typed.map((part) => part.text).join("\n");
      const { update } = await send(session, { hook_event_name: "UserPromptSubmit", prompt });
      if (!update) return;
      // Parts are ordered by id.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}memvet`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text: update, synthetic: true });
    }),

    "experimental.chat.system.transform": quietly(async ({ sessionID }, { system }) => {
      if (!sessionID) return;
      const session = open(sessionID);
      await session.lastCall;
      if (session.block) system.push(session.block);
    }),

    event: quietly(({ event }) => {
      const session = sessions.get(event.properties?.sessionID);
      if (!session) return;
      if (event.type === "session.idle") endTurn(session);
      if (event.type === "session.compacted") send(session, { hook_event_name: "SessionStart", source: "compact" });
    }),

    // `opencode run` exits without waiting for event handlers, but it does wait for this.
    dispose: quietly(() => Promise.all([...sessions.values()].map(endTurn))),
  };
};
