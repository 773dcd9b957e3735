#!/usr/bin/env bash
# Lifts Ubuntu's restriction on user namespaces, which containment needs, for action.yml.
#
# The setting is the whole machine's, so it is changed only on a runner that GitHub discards after the job.
# A failure fails no job: the report says which tools were not called, and why.
set -uo pipefail

setting=kernel.apparmor_restrict_unprivileged_userns

[[ ${RUNNER_ENVIRONMENT:-} == github-hosted ]] || exit 0
[[ $(sysctl -n "$setting" 2>/dev/null) == 1 ]] || exit 0
sudo -n sysctl -w "$setting=0" || echo "Could not set $setting, so tools that may act will not be called."
