# Copy to .gitlab-ci.yml, or include it from there, and name the tags of your own GPU runners.
# Under Settings > CI/CD > Job token permissions, allow Git push requests, so that results can be kept.
# For a comment on each merge request, set GITLAB_TOKEN to a project access token with the scope api.
.benchmarks:
  timeout: 45m
  variables:
    GIT_DEPTH: "0" # the base, and the order of the commits, lie beyond a shallow clone
  before_script:
    - tools/install-deps run

.on-each-gpu:
  extends: .benchmarks
  parallel:
    matrix:
      - GPU: [nvidia-h100, amd-mi300]
  tags: [$GPU]

# In a merged-results pipeline HEAD includes the target's tip, so that is the base. Only there is it named.
# --device=gpu makes a broken driver fail the job, where the default would fall back to the CPU.
benchmark-gate:
  extends: .on-each-gpu
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  script:
    - tools/track comment --pending --name="$GPU"
    # The build gets no token, neither in the remote's address nor in a variable.
    - git remote set-url origin "$CI_PROJECT_URL.git"
    - >-
      env -u GITLAB_TOKEN -u CI_JOB_TOKEN -u CI_REPOSITORY_URL -u CI_REGISTRY_PASSWORD -u CI_DEPENDENCY_PROXY_PASSWORD
      tools/track ab "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" "$(git rev-parse HEAD)"
      --device=gpu --budget=15m --keep=benchmark-results
      --output=benchmark-results/junit.xml --output=benchmark-results/summary.md
  # This runs for a cancelled job too. The command then writes nothing.
  after_script:
    - tools/track comment benchmark-results/summary.md --name="$GPU"
  artifacts:
    when: always
    paths: [benchmark-results]
    reports:
      junit: benchmark-results/junit.xml

# It fails once for each new lasting slowdown.
benchmark-record:
  extends: .on-each-gpu
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - tools/track record --device=gpu --store=benchmark-results

# It runs after a benchmark has failed too, since the page shows that.
pages:
  extends: .benchmarks
  stage: deploy
  image: debian:12
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: always
  script:
    - tools/track report --store=benchmark-results --skip-damaged --output=public/index.html
  artifacts:
    paths: [public]
