#!/bin/bash
# Runs a program on the job's tasks, and requeues the job until the program has finished.
#
#   sbatch [OPTIONS] resume.sbatch java -cp CLASS_PATH MAIN_CLASS [ARGUMENTS]
#
# The program resumes from its newest checkpoint, and has the policy beforeSlurmJobEnds(). It tells how it ended:
#   stopped    it exits with 0, and one rank has printed a line that begins "Stopped at" and says how far it came
#   finished   it exits with 0, and has printed no such line
#   failed     it exits with another code
# Only a program that stopped, and came further than the time before, is requeued.
#
# Options to sbatch override these. The last two are needed.
#SBATCH --job-name=cairn
#SBATCH --ntasks=4
#SBATCH --cpus-per-task=2
#SBATCH --time=1:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

stopped=${STOPPED_PATTERN:-^Stopped at}
max_requeues=${MAX_REQUEUES:-100}
mpi=${SLURM_MPI_TYPE:-pmix} # See srun --mpi=list.

say() { echo "resume.sbatch: $1"; }
fail() { # MESSAGE [EXIT_CODE]
  say "$1" >&2
  exit "${2:-1}"
}

[[ -n ${SLURM_JOB_ID-} && $# -gt 0 ]] || fail "Submit this script with sbatch, and put the program's command after it." 2
[[ $max_requeues =~ ^(0|[1-9][0-9]*)$ ]] || fail "MAX_REQUEUES must be a whole number, not '$max_requeues'." 2
job=$SLURM_JOB_ID
# The plain id of one task of an array is also that of the whole array.
[[ -z ${SLURM_ARRAY_TASK_ID-} ]] || job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
requeues=${SLURM_RESTART_COUNT:-0}

# Where the job stopped before. The next start may be on another host, so this is in the shared working directory.
progress=slurm-$job.progress
before=
[[ $requeues == 0 || ! -e $progress ]] || before=$(<"$progress")
output=$(mktemp)
trap 'rm -f "$output"' EXIT

# SIGUSR1 kills a process that has no handler for it, such as this script or a JVM that is starting. srun does not hand
# the ignored signal down, so each task ignores it again. Some versions of srun do not inherit --cpus-per-task.
trap '' USR1
say "Start $((requeues + 1)) of job $job, at $(date)."
status=0
srun --mpi="$mpi" --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" --kill-on-bad-exit \
  bash -c 'trap "" USR1; exec "$@"' rank "$@" | tee "$output" || status=$?

rm -f "$progress"
((status == 0)) || fail "The program failed with exit code $status. Mend the cause and submit again to resume." "$status"
grep -aqE -e "$stopped" "$output" || status=$?
((status <= 1)) || fail "STOPPED_PATTERN must be an extended regular expression, not '$stopped'." 2
if ((status == 1)); then
  say "The run is finished."
  exit 0
fi
now=$(grep -aE -e "$stopped" "$output" | tail -n 1)
[[ $now != "$before" ]] || fail "The run came no further than before. Check that it resumes, or give it more --time."
((requeues < max_requeues)) || fail "The job may be requeued no more. Submit again, or raise MAX_REQUEUES."

printf '%s\n' "$now" >"$progress"
say "Requeueing job $job."
scontrol requeue "$job" || fail "Slurm did not requeue the job. Submit again to resume."
