/** What `--help` ends with. A group of commands shows the first example of each. */
import type { Command } from "commander";

const WORLD = "https://play.example.org";

/** The arguments, and what they do. */
const EXAMPLES: Readonly<Record<string, string>> = {
  up: "A world with bots, for this machine alone",
  "up --host 0.0.0.0 --map highlands --teams 4 --bots 60": "A larger battle that others on the network can join",
  "up --mode server --server-delay 300": "Feel a far server",
  [`proxy --world ${WORLD} --token-file home.token`]: "Add a proxy to a world",
  [`proxy --world ${WORLD} --token-file home.token --public-address 203.0.113.7`]: "The same behind NAT",
  "proxy --config proxy.yaml --check": "Print the settings in force",
  [`doctor ${WORLD}`]: "Try every proxy of a world",
  [`doctor ${WORLD} --proxy home --all-ports`]: "Try every UDP port of one",
  "server --state state": "Host a world behind a reverse proxy on this machine",
  "server --state state --host 0.0.0.0 --port 443 --tls-cert fullchain.pem --tls-key privkey.pem": "Serve https",
  "token issue home --state state": "Make the token for a proxy named home",
  "token list --state state": "See who has a token",
  "token revoke home --state state": "Put that proxy out",
  "token vouch home https://proxy.example.net --state state": "List that URL, though a CDN stands before the proxy",
  "token unvouch home --state state": "Take that back",
  "token admin --state state --renew": "Replace the admin token",
  "map check my.map": "Find the faults in a map",
  "map path Berlin_0_256.map --scen Berlin_0_256.map.scen": "Measure the paths of a Moving AI benchmark",
  "lab run world --players 60 --seed 7": "Measure one run in virtual time",
  "lab run my-scenario.yaml --set network.loss=0.05 --json": "Run your own scenario with 5% loss",
  "lab compare rpgquest --vary extraServerMs=0,200,400 --out results/first": "Sweep the three modes over a delay",
  "lab compare results/first --repeat": "Check that a sweep gives the same again",
  "lab report results/first": "Plot a sweep, in results/first/report.html",
  "bots http://127.0.0.1:2567 --count 50 --seconds 60": "Load your own world for a minute",
  "soak --seconds 300": "Look for leaks for five minutes",
  "forecast --reference --players 2000": "Size a deployment by the calibration that Nearfield comes with",
  "forecast --calibration machine.json --proxies 8 --out plots": "Calibrate on this machine, and plot the answers",
  "bench cpu-spread --players 200": "Measure one row beside stock Colyseus",
  "bench --from run.json": "Print the tables of a run saved with --json",
};

function examplesOf(command: Command, path: string): [string, string][] {
  if (command.commands.length === 0) return Object.entries(EXAMPLES).filter(([line]) => `${line} `.startsWith(path));
  return command.commands.flatMap((child) => examplesOf(child, `${path}${child.name()} `).slice(0, 1));
}

export function addExamples(command: Command, path = ""): void {
  const examples = examplesOf(command, path).map(([line, purpose]) => `  # ${purpose}\n  nearfield ${line}`);
  command.addHelpText("after", `\nExamples:\n${examples.join("\n")}`);
  for (const child of command.commands) addExamples(child, `${path}${child.name()} `);
}
