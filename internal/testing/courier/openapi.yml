openapi: 3.0.3
info: {title: Parcels, version: "1"}
paths:
  /v1/parcels:
    get:
      parameters:
        - {name: q, in: query, schema: {type: string}}
        - {name: fields, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {type: string}}
      responses:
        "200":
          description: The parcels that match.
          content:
            application/json:
              schema:
                type: object
                properties:
                  parcels: {type: array, items: {$ref: "#/components/schemas/Parcel"}}
    post:
      requestBody: {$ref: "#/components/requestBodies/Parcel"}
      responses:
        "201": {$ref: "#/components/responses/Parcel"}
  /v1/parcels/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      responses:
        "200": {$ref: "#/components/responses/Parcel"}
    patch:
      requestBody: {$ref: "#/components/requestBodies/Parcel"}
      responses:
        "200": {$ref: "#/components/responses/Parcel"}
    delete:
      responses:
        "204": {description: It is cancelled.}
components:
  schemas:
    Parcel:
      type: object
      properties:
        id: {type: string}
        title: {type: string}
        note: {type: string}
        client: {type: string}
        sender: {type: string}
        depot: {type: string}
        weight: {type: number}
        insured: {type: boolean}
  requestBodies:
    Parcel:
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Parcel"}
  responses:
    Parcel:
      description: One parcel.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Parcel"}
