package s3

import (
	"context"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"io"
	"time"

	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"

	"github.com/plangate/plangate/pkg/internal/run/backend"
	"github.com/plangate/plangate/pkg/internal/support/wire"
)

// probeTimeout includes the download of the state.
const probeTimeout = 2 * time.Minute

// outcome is how one read ended.
type outcome int

const (
	failed outcome = iota
	answered
	denied
	// absent is a missing bucket, object, table or setting.
	absent
	// wrongKey is a table whose key is not the string LockID alone.
	wrongKey
)

// probe is one read. Its text is not masked.
type probe struct {
	Outcome outcome
	// Value is what was asked for, and Reason why it did not come.
	Value, Reason string
}

// findings are what reading tells about an S3 backend.
// Nothing is read after a listing that failed or found no bucket.
type findings struct {
	Bucket, Key, Table string
	UsesLockFile       bool
	// NeedsListing is set where the engine does not get by without the right to list.
	NeedsListing bool
	// AsksEncryption is set if the backend's settings encrypt each write, and StateEncrypted if the stored state is.
	AsksEncryption, StateEncrypted bool

	Listing, LockFile probe
	// State has the object's MD5, and Digest the one in the table, if there is one.
	State, Digest probe
	// Versioning has the bucket's status, and Encryption its default algorithm.
	Versioning, Encryption probe
}

// probeAll looks at the bucket and the table, and changes nothing.
func probeAll(ctx context.Context, b backend.Backend) (findings, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	s, err := open(ctx, b)
	if err != nil {
		return findings{}, err
	}
	f := findings{
		Bucket:         s.Bucket,
		Key:            s.key,
		Table:          s.Table,
		UsesLockFile:   s.UseLockfile,
		AsksEncryption: s.Encrypt,
		NeedsListing:   b.Workspace != backend.DefaultWorkspace || s.workspacePrefix() != defaultWorkspacePrefix,
		Listing:        s.probeListing(ctx),
	}
	if f.Listing.Outcome == failed || f.Listing.Outcome == absent {
		return f, nil
	}
	f.State, f.StateEncrypted = s.probeObject(ctx, s.key)
	if s.Table != "" {
		f.Digest = s.probeDigest(ctx)
		if f.Digest.Value != "" && f.Digest.Value != f.State.Value {
			// An apply may have written both between the two reads.
			f.State, f.StateEncrypted = s.probeObject(ctx, s.key)
			f.Digest = s.probeDigest(ctx)
		}
	}
	if s.UseLockfile {
		f.LockFile, _ = s.probeObject(ctx, s.key+".tflock")
	}
	f.Versioning = s.probeVersioning(ctx)
	f.Encryption = s.probeEncryption(ctx)
	return f, nil
}

// probeListing lists what the engine lists to find the workspaces.
func (s *store) probeListing(ctx context.Context) probe {
	prefix := s.workspacePrefix()
	if prefix != "" {
		prefix += "/"
	}
	input := &s3.ListObjectsV2Input{Bucket: &s.Bucket, Prefix: &prefix, MaxKeys: new(int32(1))}
	_, err := s.objects.ListObjectsV2(ctx, input)
	return probeOf(err, "listing the bucket", "s3:ListBucket")
}

func (s *store) probeVersioning(ctx context.Context) probe {
	out, err := s.objects.GetBucketVersioning(ctx, &s3.GetBucketVersioningInput{Bucket: &s.Bucket})
	if err != nil {
		return probeOf(err, "reading the bucket's versioning", "s3:GetBucketVersioning")
	}
	return probe{Outcome: answered, Value: string(out.Status)}
}

// probeObject only hashes the object. Its ETag is no MD5 under KMS or after an upload in parts.
func (s *store) probeObject(ctx context.Context, key string) (_ probe, encrypted bool) {
	object, err := s.getObject(wire.AnySize(ctx), key)
	sum := md5.New()
	if err == nil {
		defer object.Body.Close()
		_, err = io.Copy(sum, object.Body)
	}
	if err != nil {
		return probeOf(err, "reading "+s.url(key), "s3:GetObject"), false
	}
	encrypted = object.ServerSideEncryption != "" || object.SSECustomerAlgorithm != nil
	return probe{Outcome: answered, Value: hex.EncodeToString(sum.Sum(nil))}, encrypted
}

// probeDigest also proves the table's key, without the right to describe the table.
func (s *store) probeDigest(ctx context.Context) probe {
	out, err := s.getItem(ctx, s.key+"-md5")
	result := probeOf(err, "reading the DynamoDB table "+s.Table, "dynamodb:GetItem")
	if err != nil {
		return result
	}
	// The engine ignores a digest that is no MD5.
	if digest, ok := out.Item["Digest"].(*dynamotypes.AttributeValueMemberS); ok {
		if sum, err := hex.DecodeString(digest.Value); err == nil && len(sum) == md5.Size {
			result.Value = hex.EncodeToString(sum)
		}
	}
	return result
}

func (s *store) probeEncryption(ctx context.Context) probe {
	out, err := s.objects.GetBucketEncryption(ctx, &s3.GetBucketEncryptionInput{Bucket: &s.Bucket})
	if err != nil {
		return probeOf(err, "reading the bucket's encryption", "s3:GetEncryptionConfiguration")
	}
	if out.ServerSideEncryptionConfiguration != nil {
		for _, rule := range out.ServerSideEncryptionConfiguration.Rules {
			if byDefault := rule.ApplyServerSideEncryptionByDefault; byDefault != nil {
				return probe{Outcome: answered, Value: string(byDefault.SSEAlgorithm)}
			}
		}
	}
	return probe{Outcome: absent}
}

func probeOf(err error, doing, permission string) probe {
	if err == nil {
		return probe{Outcome: answered}
	}
	result := probe{Reason: describe(err, doing, permission)}
	operation, ok := errors.AsType[*smithy.OperationError](err)
	if ok && errors.As(operation.Err, new(*smithy.OperationError)) {
		return result // it was the call for credentials that failed
	}
	switch errorCode(err) {
	case "AccessDenied", "AccessDeniedException", "Forbidden":
		result.Outcome = denied
	case "NoSuchBucket", "NoSuchKey", "ResourceNotFoundException", "ServerSideEncryptionConfigurationNotFoundError":
		result.Outcome = absent
	case "ValidationException":
		result.Outcome = wrongKey
	}
	return result
}
