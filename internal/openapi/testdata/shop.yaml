openapi: 3.0.3
info: {title: Café, version: 2024-01-01}
servers:
  - url: https://{region}.shop.example/v2
    variables: {region: {default: eu}}
paths:
  /orders:
    parameters:
      - {name: limit, in: query, schema: {type: integer, maximum: 100}}
    get:
      parameters:
        - {name: state, in: query, required: true, schema: {type: string, enum: [open, fermé]}}
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: q, in: query, schema: {type: string}}
        - {name: filter, in: query, style: deepObject, schema: {type: object, properties: {tag: {type: string}}}}
      responses:
        200:
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Order"}}
    post:
      requestBody:
        required: true
        content:
          application/json: &order
            schema: {$ref: "#/components/schemas/Order"}
          application/x-www-form-urlencoded: *order
          multipart/form-data: *order
      responses:
        400: {description: Refused}
        202: {description: Queued}
        201: {content: {application/vnd.shop+json: {<<: *order}}}
  /orders/{id}:
    delete: {responses: {204: {description: Gone}}}
    get: {responses: {200: {content: {application/json: *order}}}}
  /orders/latest:
    get: {responses: {203: {description: Latest}}}
  /orders/{id}.pdf:
    get: {responses: {206: {content: {application/pdf: {}}}}}
  /uploads:
    servers: [{url: /files}]
    put: {responses: {2XX: {description: Stored}}}
  /faulty:
    get: 7
    post:
      parameters: [{$ref: "#/nowhere"}]
      requestBody:
        content:
          application/json:
            schema: {type: dict, required: true, properties: {n: {type: integer, minimum: low}, x: {$ref: "#/nowhere"}}}
      responses: []
components:
  securitySchemes:
    key: {type: apiKey, in: query, name: api_key}
  schemas:
    Order:
      type: object
      required: [id, count]
      properties:
        id: {type: string, readOnly: true}
        count: {type: integer, minimum: 0, exclusiveMinimum: true}
        note: {type: string, nullable: true}
        card: {type: string, writeOnly: true}
        parent: {$ref: "#/components/schemas/Order"}
