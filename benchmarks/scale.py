"""Time and peak memory of a sweep over α, ρ and η as it grows, each size in a process of its own."""

import subprocess
import sys

SWEEP = """
import resource, sys, time
import numpy as np
import qlearn_sym as ql
alpha = np.geomspace(0.1, 100, {count} // 100)
alpha, rho, eta = np.meshgrid(alpha, np.linspace(0, 10, 10), np.linspace(-1, 1, 10))
began = time.process_time()
ql.curve("gibbs", alpha=alpha, rho=rho, eta=eta)
unit = 1e6 if sys.platform == "darwin" else 1e3
print(time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit)
"""


def main() -> None:
    for count in (1_000, 10_000, 100_000):
        # Through a shell, so that the child's peak does not start from this process's own size.
        command = ["sh", "-c", '"$0" -c "$1"; exit $?', sys.executable, SWEEP.format(count=count)]
        seconds, megabytes = map(
            float, subprocess.run(command, check=True, capture_output=True).stdout.split()
        )
        print(
            f"gibbs, {count:,} points: {seconds:.2f} s, {1e3 * seconds / count:.3f} ms a point, "
            f"{megabytes:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    main()
