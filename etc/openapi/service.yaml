service:
  paths:
    /v1/jobs:
      get:
        <<: *reader
        tags: [service]
        operationId: listJobs
        summary: List the jobs
        parameters: [*after, *limit, *order]
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [jobs]
                  properties: {jobs: {type: array, items: {$ref: '#/components/schemas/Job'}}, next: *next}
          default: *problem
    /v1/jobs/{id}:
      parameters: [*byNumber]
      get:
        <<: *plannerOrReader
        tags: [service]
        operationId: getJob
        summary: A job's progress, and then its result or cause
        responses: {'200': *job, default: *problem}
      delete:
        <<: *admin
        tags: [service]
        operationId: deleteJob
        summary: Cancel a job, or delete one that has ended
        responses: *cancelled
    /v1/tokens:
      get:
        <<: *admin
        tags: [service]
        operationId: listTokens
        summary: List the tokens
        parameters: *paged
        responses:
          '200':
            description: A page of them
            content:
              application/json:
                schema:
                  type: object
                  required: [tokens]
                  properties: {tokens: {type: array, items: &token {$ref: '#/components/schemas/Token'}}, next: *next}
          default: *problem
      post:
        <<: *admin
        tags: [service]
        operationId: createToken
        summary: Create a token
        description: From the first one on, every request needs one.
        requestBody:
          required: true
          content: {application/json: {schema: *token, example: {name: dock-7, role: robot}}}
        responses:
          '201': {description: 'With `token`, this once', content: {application/json: {schema: *token}}}
          default: *problem
    /v1/tokens/{name}:
      parameters: [*byName]
      get:
        <<: *admin
        tags: [service]
        operationId: getToken
        summary: A token's role
        responses:
          '200': {description: Without the token itself, content: {application/json: {schema: *token}}}
          default: *problem
      delete:
        <<: *admin
        tags: [service]
        operationId: revokeToken
        summary: Revoke a token, for open connections too
        responses: *deleted
    /healthz:
      get:
        <<: *anyone
        tags: [service]
        operationId: getHealth
        summary: Whether decisions are served
        responses: &health
          '200':
            description: They are. The status is `degraded` while history cannot be written.
            content:
              application/json:
                schema:
                  type: object
                  required: [status, version]
                  properties: {status: {enum: [ok, degraded]}, cause: *text, version: *text}
                example: {status: ok, version: 0.1.0}
          default: *problem
    /readyz:
      get:
        <<: *anyone
        tags: [service]
        operationId: getReadiness
        summary: The same, since the daemon answers only once it is ready
        responses: *health
    /metrics:
      get:
        <<: *reader
        tags: [service]
        operationId: getMetrics
        summary: Metrics for Prometheus
        responses:
          '200': {description: In its text format, content: {text/plain: {schema: *text}}}
          default: *problem
    /v1/openapi.json:
      get:
        security: [{bearer: [robot]}, {bearer: [planner]}, {bearer: [reader]}, {bearer: [admin]}]
        tags: [service]
        operationId: getOpenApi
        summary: This document
        responses:
          '200': {description: OpenAPI 3.1, content: {application/json: {schema: {type: object}}}}
          default: *problem
  components:
    schemas:
      Token:
        type: object
        required: [name, role]
        properties:
          name: *name
          role: {enum: [robot, planner, reader, admin]}
          created: {<<: *time, readOnly: true}
          token: {type: string, readOnly: true}
      Job:
        type: object
        required: [id, kind, state, progress, created]
        properties:
          id: *whole
          kind: {enum: [feedback, plan, training]}
          state: {enum: [queued, running, done, failed, cancelled]}
          progress: {type: number, minimum: 0, maximum: 1}
          created: *time
          ended: *time
          result:
            description: Of a job that is done, by its kind
            oneOf:
              - $ref: '#/components/schemas/FeedbackResult'
              - $ref: '#/components/schemas/Plan'
              - $ref: '#/components/schemas/TrainingResult'
          cause: {type: string, description: Why it failed}
          policy: {type: string, description: 'This and the next two are given under /v1/trainings'}
          recipe: {$ref: '#/components/schemas/Recipe'}
          curve: {$ref: '#/components/schemas/LearningCurve'}
        examples: [{id: 7, kind: feedback, state: queued, progress: 0, created: 1799067787.25}]
