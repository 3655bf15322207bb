# Copy to .gitlab-ci.yml, or include it from there, and name the tags of your own GPU runners.
.on-each-gpu:
  parallel:
    matrix:
      - GPU: [nvidia-h100, amd-mi300]
  tags: [$GPU]
  timeout: 45m
  before_script:
    - tools/install-deps run

# --device=gpu makes a broken driver fail the job, where the default would fall back to the CPU.
# --fail-on=suspect fails a row that looks much slower, even if time ran out before that was certain.
benchmark-gate:
  extends: .on-each-gpu
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  variables:
    GIT_DEPTH: "0" # the base commit may lie beyond a shallow clone
  script:
    - >-
      tools/track ab "$CI_MERGE_REQUEST_DIFF_BASE_SHA" HEAD --device=gpu --budget=15m --fail-on=suspect
      --keep=benchmark-results --format=junit --output=benchmark-results/junit.xml
  artifacts:
    when: always
    paths: [benchmark-results]
    reports:
      junit: benchmark-results/junit.xml

# Unpack these artifacts into one folder for `tools/track history` and `tools/track report`.
benchmark-record:
  extends: .on-each-gpu
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - tools/track record --device=gpu --output=benchmark-results
  artifacts:
    when: always
    paths: [benchmark-results]
