package api

import (
	"errors"
	"reflect"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3gen"

	"rollcall/service"
	"rollcall/service/delivery"
	"rollcall/service/intake"
	"rollcall/service/period"
)

// schemas makes JSON schemas of Go types. It gathers the errors in err, so that its callers check once.
type schemas struct {
	named openapi3.Schemas
	err   error
}

// ref adds the schema of a body or an answer to the document under the name of its Go type, and returns a
// reference to it. Generated clients use these names, so renaming such a type changes the API.
func (s *schemas) ref(t reflect.Type) *openapi3.SchemaRef {
	if t == reflect.TypeFor[*openapi3.T]() {
		return openapi3.NewObjectSchema().NewRef()
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
	s.named[name] = s.of(t).NewRef()
	return openapi3.NewSchemaRef("#/components/schemas/"+name, s.named[name].Value)
}

func (s *schemas) of(t reflect.Type) *openapi3.Schema {
	ref, err := openapi3gen.NewSchemaRefForValue(reflect.Zero(t).Interface(), nil,
		openapi3gen.UseAllExportedFields(), openapi3gen.ThrowErrorOnCycle(), openapi3gen.SchemaCustomizer(refineSchema))
	if err != nil {
		s.err = errors.Join(s.err, err)
		return openapi3.NewSchema()
	}
	return ref.Value
}

// refineSchema adds what reflection cannot tell: formats, enumerations, and which fields are required.
func refineSchema(_ string, t reflect.Type, _ reflect.StructTag, schema *openapi3.Schema) error {
	switch t {
	case reflect.TypeFor[period.Day]():
		schema.Type, schema.Format = &openapi3.Types{openapi3.TypeString}, "date"
	case reflect.TypeFor[service.State]():
		schema.WithEnum(string(service.Complete), string(service.Partial), string(service.Missing), string(service.Future))
	case reflect.TypeFor[delivery.Kind]():
		schema.WithEnum(string(delivery.DingTalk), string(delivery.Feishu), string(delivery.WeCom), string(delivery.Slack), string(delivery.Email), string(delivery.Webhook))
	case reflect.TypeFor[delivery.MessageStatus]():
		schema.WithEnum(string(delivery.Waiting), string(delivery.Sent), string(delivery.Failed))
	case reflect.TypeFor[delivery.AlertStatus]():
		schema.WithEnum(string(delivery.OK), string(delivery.Firing), string(delivery.NoData))
	case reflect.TypeFor[delivery.RedisWatch]():
		schema.WithEnum(string(delivery.RedisMemory), string(delivery.RedisEvictions), string(delivery.RedisFindings), string(delivery.RedisArchive),
			string(delivery.SourceMemory), string(delivery.SourceEvictions))
	case reflect.TypeFor[intake.FeedState]():
		schema.WithEnum(string(intake.FeedRunning), string(intake.FeedPaused), string(intake.FeedFailing), string(intake.FeedIdle))
	case reflect.TypeFor[delivery.Threshold]():
		*schema = *openapi3.NewAnyOfSchema(openapi3.NewFloat64Schema().WithFormat("decimal"), openapi3.NewStringSchema()).WithNullable()
		schema.Description = "An exact decimal. A request may give it as a string, such as 20%."
	case reflect.TypeFor[service.Value]():
		*schema = *openapi3.NewFloat64Schema().WithNullable()
		schema.Description = "A decimal with exactly its digits, which may be more than a double holds."
	case reflect.TypeFor[service.UserID]():
		*schema = *openapi3.NewAnyOfSchema(openapi3.NewStringSchema(), openapi3.NewIntegerSchema())
		schema.Description = "A user id of 1 to 256 bytes: a string, or a whole number of any size."
	case reflect.TypeFor[eventTime]():
		*schema = *openapi3.NewAnyOfSchema(openapi3.NewStringSchema(), openapi3.NewFloat64Schema())
		schema.Description = "RFC 3339, a day, or a Unix time in seconds, milliseconds, microseconds or nanoseconds. The default is now."
	case reflect.TypeFor[service.Amounts]():
		*schema = *objectOf(openapi3.NewFloat64Schema().WithFormat("decimal"), openapi3.NewStringSchema())
		schema.Description = "Up to 10 amounts by name, each a decimal below 10^15 that is kept to six places. null and an empty string are none."
	case reflect.TypeFor[service.Properties]():
		*schema = *objectOf(openapi3.NewStringSchema(), openapi3.NewFloat64Schema(), openapi3.NewBoolSchema())
		schema.Description = "Up to 10 properties by name. A number or a boolean is kept as it is written. null and an empty string are none."
	}
	if t.Kind() == reflect.Struct {
		properties := fieldsOf(t, "json")
		for _, name := range properties.names() {
			if !properties[name].optional {
				schema.Required = append(schema.Required, name)
			}
		}
	}
	return nil
}

// objectOf is an object whose members have any names, and are of one of some types. Each may be null, as may the whole.
func objectOf(types ...*openapi3.Schema) *openapi3.Schema {
	return openapi3.NewObjectSchema().WithNullable().WithAdditionalProperties(openapi3.NewAnyOfSchema(types...).WithNullable())
}
