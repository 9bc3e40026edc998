import { spawnSync } from "node:child_process";

/** Runs a command in a network namespace that has loopback alone, since real agents try to reach their vendors. */
export function runOffline(command: readonly string[]): number {
  const namespaces = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const script = ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"];
  const { status, error } = spawnSync("unshare", [...namespaces, ...script, ...command], {
    stdio: "inherit",
  });
  if (error) console.error("These tests need Linux, with unshare (util-linux) and ip (iproute2).");
  return status ?? 1;
}
