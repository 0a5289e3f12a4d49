# For .gitlab-ci.yml, with a pipeline schedule. The runner is one machine of your own, with commtest
# and MPI on its PATH. To accept a night, run a pipeline from the web with the variable ACCEPT=yes.
nightly:
  tags: [cluster]
  resource_group: nightly
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  script:
    - commtest track nightly ${ACCEPT:+--accept} --junit nightly.xml
  cache:
    key: nightly
    paths: [nightly]
    when: always # a red night must be kept too
  artifacts:
    when: always
    expire_in: 1 week
    paths: [nightly]
    reports:
      junit: nightly.xml
